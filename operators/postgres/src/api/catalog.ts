import { dnsSubdomain, listMap, listSet, withRules, z } from "trimtab";
import { ALTERNATE_SUFFIX, HOST_ACCESS_ROLES, OPERATOR_ROLES } from "../protocol/catalog.ts";
import { APP } from "./names.ts";
import { secretKey } from "./repository.ts";

/** PostgreSQL cuts a longer name short, which would make it another's. */
const NAME_BYTES = 63;

const celList = (names: readonly string[]): string => JSON.stringify(names);

function sqlName(): z.ZodString {
  return withRules(z.string().min(1).max(NAME_BYTES), {
    rule: `bytes(self).size() <= ${NAME_BYTES} && !self.matches('[[:cntrl:]]')`,
    message: `write a name of at most ${NAME_BYTES} bytes in UTF-8, with no control characters`,
  });
}

const notAnAlternate = {
  rule: `!self.endsWith('${ALTERNATE_SUFFIX}')`,
  message: `names that end in ${ALTERNATE_SUFFIX} are reserved for the logins of rotation: write the role's own name`,
};

function ordinaryRole(): z.ZodString {
  const reserved = [...OPERATOR_ROLES, "public", "none"];
  return withRules(sqlName(), notAnAlternate, {
    rule: `!(self in ${celList(reserved)}) && !self.startsWith('pg_')`,
    message: `${reserved.join(", ")} and names that start with pg_ are reserved: write another role`,
  });
}

const mighty: readonly string[] = [...OPERATOR_ROLES, ...HOST_ACCESS_ROLES];
const group = withRules(sqlName(), notAnAlternate, {
  rule: `!(self in ${celList(mighty)})`,
  message: `membership of ${mighty.join(", ")} gives control of the server: remove it`,
});

function state(what: string): z.ZodDefault<z.ZodEnum<{ Present: "Present"; Absent: "Absent" }>> {
  return z
    .enum(["Present", "Absent"])
    .default("Present")
    .describe(`Absent drops ${what}. Removing the entry drops nothing.`);
}

const role = withRules(
  z.object({
    name: ordinaryRole().describe("The role's name, exactly: case counts, and it needs no quotes."),
    state: state("the role, unless it owns or has been granted something"),
    login: z.boolean().default(true).describe("Whether clients can log in as it."),
    memberOf: listSet(group).max(16).optional().describe("All the roles whose privileges it has. Others are revoked."),
    connectionLimit: z.int32().min(1).optional().describe("The most connections to one server. No limit unless given."),
    createDatabase: z.boolean().default(false).describe("The CREATEDB attribute."),
    bypassRowSecurity: z.boolean().default(false).describe("The BYPASSRLS attribute."),
    passwordSecret: z
      .object({
        name: dnsSubdomain(),
        key: secretKey().default("password"),
      })
      .optional()
      .describe("A Secret of this namespace with the password. Without it, Secret NAME-role-ROLE is generated."),
    rotateEvery: z
      .string()
      .max(5)
      .regex(/^[1-9][0-9]{0,3}[mhd]$/, 'write whole minutes, hours or days, such as "30d"')
      .optional()
      .describe(
        "How often the generated Secret gets a new username and password. The last pair works for one more period.",
      ),
  }),
  {
    rule: "!has(self.passwordSecret) || !has(self.rotateEvery)",
    message: "only a generated password is rotated: remove passwordSecret or rotateEvery",
  },
  {
    rule: "self.login || !(has(self.passwordSecret) || has(self.rotateEvery))",
    message: "a role without login has no password: remove passwordSecret and rotateEvery",
  },
  {
    rule: `!has(self.rotateEvery) || bytes(self.name).size() <= ${NAME_BYTES - ALTERNATE_SUFFIX.length}`,
    message: `rotation adds ${ALTERNATE_SUFFIX} to the name: write at most ${NAME_BYTES - ALTERNATE_SUFFIX.length} bytes`,
  },
  {
    rule: `self.name != '${APP}' || (self.state == 'Present' && self.login && !has(self.passwordSecret) && !has(self.rotateEvery))`,
    message: `role ${APP} always logs in with the password in Secret NAME-app: remove state, login, passwordSecret and rotateEvery`,
  },
);

const extension = z.object({
  name: sqlName().describe("An extension that the image has."),
  state: state("the extension with its own tables, unless something else depends on it"),
  version: sqlName()
    .optional()
    .describe("The version to install or update to. Unless given, the default is installed and never updated."),
  schema: sqlName()
    .optional()
    .describe(
      "The schema to install in or move to, which is made if need be. Unless given, it is installed in public.",
    ),
});

const database = withRules(
  z.object({
    name: withRules(sqlName(), {
      rule: "!(self in ['postgres', 'template0', 'template1'])",
      message: "postgres, template0 and template1 are reserved: write another database",
    }).describe("The database's name, exactly: case counts, and it needs no quotes."),
    state: state("the database with all its data, and ends its sessions"),
    owner: ordinaryRole()
      .optional()
      .describe(`The role that owns it. Unless given, ${APP} owns a new database and an existing one keeps its owner.`),
    extensions: listMap(extension, "name").max(32).optional().describe("Installed in this order."),
  }),
  {
    rule: `self.name != '${APP}' || (self.state == 'Present' && (!has(self.owner) || self.owner == '${APP}'))`,
    message: `database ${APP} always exists, and belongs to role ${APP}: remove state and owner`,
  },
);

/** The fields of the spec that declare roles, databases and extensions. */
export const catalogFields = {
  roles: listMap(role, "name").max(64).optional().describe("Roles to keep as declared. Others are left alone."),
  databases: listMap(database, "name")
    .max(64)
    .optional()
    .describe("Databases and their extensions, to keep as declared. Others are left alone."),
};

export type RoleSpec = Readonly<Omit<z.output<typeof role>, "memberOf">> & {
  readonly memberOf?: readonly string[] | undefined;
};
