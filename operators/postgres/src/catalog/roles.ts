import pg from "pg";
import { alternateOf, type DeclaredRole, HOST_ACCESS_ROLES, type Login, OPERATOR_ROLES } from "../protocol/catalog.ts";
import { type Change, quoted } from "./change.ts";

export interface FoundRole {
  readonly name: string;
  readonly login: boolean;
  readonly inherit: boolean;
  /** Superuser, replication or CREATEROLE, which before PostgreSQL 16 leads to the first. */
  readonly mighty: boolean;
  readonly createDatabase: boolean;
  readonly bypassRowSecurity: boolean;
  readonly connectionLimit: number;
  readonly verifier: string | null;
  /** The role that its sessions start as. */
  readonly actsAs: string | null;
  readonly grants: readonly { readonly group: string; readonly grantor: string | null }[];
}

export const FIND_ROLES: string = `
  select rolname as name, rolcanlogin as login, rolinherit as inherit, rolpassword as verifier,
    rolsuper or rolreplication or rolcreaterole as mighty, rolcreatedb as "createDatabase",
    rolbypassrls as "bypassRowSecurity", rolconnlimit as "connectionLimit",
    (select substr(setting, 6) from pg_db_role_setting, unnest(setconfig) setting
      where setrole = r.oid and setdatabase = 0 and setting like 'role=%') as "actsAs",
    (select coalesce(json_agg(json_build_object('group', g.rolname, 'grantor', o.rolname) order by g.rolname), '[]')
      from pg_auth_members m join pg_authid g on g.oid = m.roleid left join pg_authid o on o.oid = m.grantor
      where m.member = r.oid) as grants
  from pg_authid r`;

type Found = ReadonlyMap<string, FoundRole>;

/** One role of PostgreSQL's, as a declared role needs it. */
interface Account {
  readonly role: DeclaredRole;
  readonly name: string;
  readonly login: Login | undefined;
  readonly groups: readonly string[];
}

/**
 * All but the drops, which have to wait for the databases. Every role exists before one is granted, and revoking comes
 * before granting, so that a membership can be turned round.
 */
export function roleChanges(declared: readonly DeclaredRole[], roles: readonly FoundRole[]): Change[] {
  const found: Found = new Map(roles.map((role) => [role.name, role]));
  const present = declared.filter(({ absent }) => !absent);
  const tamed = new Set(present.map(({ name }) => name));
  const isSafe = (group: string): boolean => !leadsToControl(group, found, tamed);
  const accounts = present.flatMap((role): Account[] => {
    const own = { role, name: role.name, login: role.logins.own, groups: role.memberOf.filter(isSafe) };
    const alternate = { role, name: alternateOf(role.name), login: role.logins.alternate, groups: [role.name] };
    return alternate.login || found.has(alternate.name) ? [own, alternate] : [own];
  });
  const phases = [definition, revocations, grants].flatMap((phase) =>
    accounts.flatMap((account) =>
      phase(account, found.get(account.name)).map((sql): Change => ({ kind: "role", name: account.role.name, sql })),
    ),
  );
  const refusals = present.flatMap(({ name, memberOf }) =>
    memberOf
      .filter((group) => !isSafe(group))
      .map(
        (group): Change => ({
          kind: "role",
          name,
          refusal: `membership of ${quoted(group)} would give control of the server: remove it from memberOf`,
        }),
      ),
  );
  return [...phases, ...refusals];
}

/** A role that cannot be dropped still loses its login. What it owns is never dropped with it. */
export function roleDrops(declared: readonly DeclaredRole[], roles: readonly FoundRole[]): Change[] {
  return declared
    .filter(({ absent }) => absent)
    .flatMap(({ name }) => {
      const doomed = roles.filter((role) => role.name === name || role.name === alternateOf(name));
      const locks = doomed.filter(({ login }) => login).map((role) => `alter role ${quoted(role.name)} nologin`);
      const drop = doomed.length > 0 ? [`drop role ${doomed.map((role) => quoted(role.name)).join(", ")}`] : [];
      return [...locks, ...drop].map((sql): Change => ({ kind: "role", name, sql }));
    });
}

/** A member can `SET ROLE` to any role above it. Declared roles end the search, as they are stripped of all such ways. */
function leadsToControl(group: string, found: Found, tamed: ReadonlySet<string>): boolean {
  const reached = new Set([group]);
  for (const name of reached) {
    if (tamed.has(name)) continue;
    const role = found.get(name);
    if (role?.mighty || OPERATOR_ROLES.includes(name) || HOST_ACCESS_ROLES.includes(name)) return true;
    for (const grant of role?.grants ?? []) reached.add(grant.group);
  }
  return false;
}

function definition({ role, name, login }: Account, found: FoundRole | undefined): string[] {
  const flag = (word: string, wanted: boolean, actual: boolean | undefined): string | false =>
    wanted !== actual && (wanted ? word : `no${word}`);
  const verifier = login ? login.verifier : null;
  const options = [
    found?.mighty && "nosuperuser noreplication nocreaterole",
    flag("login", login !== undefined, found?.login),
    flag("inherit", true, found?.inherit),
    flag("createdb", role.createDatabase, found?.createDatabase),
    flag("bypassrls", role.bypassRowSecurity, found?.bypassRowSecurity),
    role.connectionLimit !== found?.connectionLimit && `connection limit ${role.connectionLimit}`,
    verifier !== undefined &&
      verifier !== found?.verifier &&
      `password ${verifier === null ? "null" : pg.escapeLiteral(verifier)}`,
  ].filter(Boolean);
  const statements = [
    options.length > 0 && `${found ? "alter" : "create"} role ${quoted(name)} ${options.join(" ")}`,
    // What either login makes then belongs to the role itself, and the other can use it.
    name !== role.name && found?.actsAs !== role.name && `alter role ${quoted(name)} set role = ${quoted(role.name)}`,
  ].filter(Boolean);
  return statements.length > 0 ? [statements.join("; ")] : [];
}

function revocations({ name, groups }: Account, found: FoundRole | undefined): string[] {
  return (found?.grants ?? [])
    .filter(({ group }) => !groups.includes(group))
    .map(
      ({ group, grantor }) =>
        `revoke ${quoted(group)} from ${quoted(name)}${grantor === null ? "" : ` granted by ${quoted(grantor)}`}`,
    );
}

function grants({ name, groups }: Account, found: FoundRole | undefined): string[] {
  return groups
    .filter((group) => !found?.grants.some((grant) => grant.group === group))
    .map((group) => `grant ${quoted(group)} to ${quoted(name)}`);
}
