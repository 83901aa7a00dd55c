import { APP } from "../../api/names.ts";
import type { Draft, Target } from "./draft.ts";
import type { Field, Mapping } from "./field.ts";
import {
  carryReplicas,
  carryResources,
  carrySelecting,
  carrySize,
  carrySynchrony,
  carryVersion,
  OTHER_IMAGE,
  sizeIn,
} from "./pods.ts";
import { carryHba, carryParameters } from "./settings.ts";

const SERVICE_TYPE: string = "Edit the type of the new Service, which is then kept, or add a Service of your own.";
const LOGICAL_BACKUP: string = "There are no logical backups. spec.backup takes physical ones.";
const ENVIRONMENT: string = "The pods take no variables. If these set up WAL-G, write spec.backup instead.";

const REASONS: Readonly<Record<string, string>> = {
  dockerImage: OTHER_IMAGE,
  teamId: "There are no teams, and no roles are made for a team's members.",
  clone: "WAL-G's backups cannot be read, and spec.restore.server copies a running server.",
  standby: "A PostgresCluster cannot follow another server. The result is a primary of its own.",
  tls: "The operator issues the certificates. Clients find the CA in the generated Secrets.",
  env: ENVIRONMENT,
  envFrom: ENVIRONMENT,
  enableLogicalBackup: LOGICAL_BACKUP,
  logicalBackupSchedule: LOGICAL_BACKUP,
  logicalBackupRetention: LOGICAL_BACKUP,
  enableMasterLoadBalancer: SERVICE_TYPE,
  enableReplicaLoadBalancer: SERVICE_TYPE,
  enableReplicaConnectionPooler: "The pooler serves only the primary.",
  usersWithInPlaceSecretRotation: "rotateEvery on a role rotates its password, but between two user names.",
};

const OFF_UNLESS_GIVEN: Mapping = {
  enableLogicalBackup: false,
  enableMasterLoadBalancer: false,
  enableReplicaLoadBalancer: false,
  enableReplicaConnectionPooler: false,
};

/** What each flag of a user sets on our role. */
const FLAGS: Readonly<Record<string, readonly [string, boolean]>> = {
  login: ["login", true],
  nologin: ["login", false],
  createdb: ["createDatabase", true],
  bypassrls: ["bypassRowSecurity", true],
};

/** Carries over the spec of a Zalando `postgresql`, which is called `name`. */
export function convertZalando(draft: Draft, spec: Field, name: string): void {
  carryReplicas(draft, spec.at("numberOfInstances"));
  const version = spec.at("postgresql", "version");
  carryVersion(draft, typeof version.value === "number" ? String(version.value) : version.text(), version);
  carrySize(draft, sizeIn(spec.at("volume", "size")), spec.at("volume", "size"));
  draft.carry(["storageClass"], spec.at("volume", "storageClass"));
  carryPatroni(draft, spec.at("patroni"));
  carryParameters(draft, spec.at("postgresql", "parameters"));
  carryUsers(draft, spec, name);
  carryDatabases(draft, spec);
  carryPooler(draft, spec);
  carryWindow(draft, spec.at("maintenanceWindows"));
  carryResources(draft, ["resources"], spec.at("resources"));
  draft.carry(["affinity", "nodeAffinity"], spec.at("nodeAffinity"));
  draft.carry(["tolerations"], spec.at("tolerations"));
  carrySelecting(draft, ["topologySpreadConstraints"], spec.at("topologySpreadConstraints"));
  draft.carry(["priorityClassName"], spec.at("podPriorityClassName"));
  spec.ignoreDefaults(OFF_UNLESS_GIVEN);
  spec.dropEach(REASONS);
  draft.ask("spec.backup", "Where backups go, or there are none. Zalando's operator keeps that in its own settings.");
}

/** How to reach the running server, with the names that Zalando's operator gives unless it is told otherwise. */
export function zalandoServer(name: string): Mapping {
  return { host: name, user: "standby", passwordSecret: { name: secretOf("standby", name) }, sslMode: "require" };
}

function secretOf(user: string, cluster: string): string {
  return `${user.replaceAll("_", "-")}.${cluster}.credentials.postgresql.acid.zalan.do`;
}

function carryPatroni(draft: Draft, patroni: Field): void {
  const mode = patroni.at("synchronous_mode");
  const [strict, count] = [patroni.at("synchronous_mode_strict"), patroni.at("synchronous_node_count")];
  const [standbys, isStrict] = [count.integer() || 1, strict.flag() ?? false];
  carrySynchrony(draft, { standbys: mode.flag() ? standbys : 0, isStrict }, mode);
  for (const field of [mode, strict, count]) field.use();
  carryHba(draft, patroni.at("pg_hba"));
  patroni.dropEach({
    initdb: "A copy keeps its encoding and locale, and an empty database gets the operator's.",
    slots: "Slots are neither copied nor declared. Make them again, and synchronise their subscribers anew.",
  });
}

function carryUsers(draft: Draft, spec: Field, cluster: string): void {
  const roles = new Map<string, Target>();
  for (const [name, user] of spec.at("users").entries()) {
    const role = draft.named("roles", name, user);
    if (!role) continue;
    roles.set(name, role);
    const flags = user.items();
    for (const flag of flags) carryFlag(draft, role, flag);
    if (flags.length === 0) user.use();
    if (draft.get([...role, "login"]) === false) continue;
    const keep = `To keep the old one, name a copy of Secret ${secretOf(name, cluster)} as its passwordSecret.`;
    user.note(`It gets a new password. ${name === APP ? `See Secret ${draft.name}-app.` : keep}`);
  }
  for (const user of spec.at("usersWithSecretRotation").items()) {
    const role = roles.get(user.text() ?? "");
    if (!role) user.drop("No such user was carried over.");
    else if (draft.set([...role, "rotateEvery"], "90d", user)) user.note("The period is Zalando's default, 90 days.");
  }
}

function carryFlag(draft: Draft, role: Target, flag: Field): void {
  const word = flag.text()?.toLowerCase() ?? "";
  const [key, value] = (Object.hasOwn(FLAGS, word) && FLAGS[word]) || [];
  if (key) draft.set([...role, key], value, flag);
  else if (/^(inherit|no(superuser|replication|createrole|createdb|bypassrls))$/.test(word)) flag.use();
  else if (/^(superuser|replication|createrole)$/.test(word)) {
    flag.drop(`A declared role loses ${word.toUpperCase()}. Remove its entry, and a copy keeps the role as it is.`);
  } else flag.drop("A declared role has no such attribute.");
}

function carryDatabases(draft: Draft, spec: Field): void {
  for (const [name, owner] of spec.at("databases").entries()) {
    const database = draft.named("databases", name, owner);
    if (database) draft.carry([...database, "owner"], owner);
  }
  for (const [name, prepared] of spec.at("preparedDatabases").entries()) {
    const database = draft.named("databases", name, prepared);
    if (!database) continue;
    for (const [extension, schema] of prepared.at("extensions").entries()) {
      draft.add([...database, "extensions"], { name: extension, schema: schema.value }, schema);
    }
    prepared.note(
      "Its schemas, its owner, reader and writer roles and their privileges are not made. A copy has them.",
    );
  }
}

function carryPooler(draft: Draft, spec: Field): void {
  const [enable, pooler] = [spec.at("enableConnectionPooler"), spec.at("connectionPooler")];
  const isOn = enable.flag() ?? pooler.exists;
  enable.use();
  if (!isOn) {
    pooler.drop("enableConnectionPooler is false.");
    return;
  }
  draft.set(["pooler"], {});
  draft.carry(["pooler", "replicas"], pooler.at("numberOfInstances"));
  const mode = pooler.at("mode");
  draft.set(["pooler", "mode"], mode.choice({ session: "Session", transaction: "Transaction" }), mode);
  carryResources(draft, ["pooler", "resources"], pooler.at("resources"));
  pooler
    .at("maxDBConnections")
    .drop("There is no limit for a whole database. pooler.poolSize limits each role's pool.");
}

const WINDOW: RegExp = /^(?:(Mon|Tue|Wed|Thu|Fri|Sat|Sun):)?([01]?\d|2[0-3]):([0-5]\d)-([01]?\d|2[0-3]):([0-5]\d)$/;

function carryWindow(draft: Draft, windows: Field): void {
  for (const window of windows.items()) {
    const [, day = "*", ...numbers] = WINDOW.exec(window.text() ?? "") ?? [];
    const [hour = 0, minute = 0, endHour = 0, endMinute = 0] = numbers.map(Number);
    const minutes = (endHour - hour) * 60 + endMinute - minute;
    const value = { schedule: `${minute} ${hour} * * ${day.toLowerCase()}`, duration: `${minutes}m` };
    if (minutes <= 0) window.drop('It should be like "01:00-06:00" or "Sat:00:00-04:00".');
    else if (draft.get(["maintenanceWindow"])) window.drop("There is one window. Its cron line can name several days.");
    else if (draft.set(["maintenanceWindow"], value, window)) {
      window.note("It holds back only the restarts for a new operator. A change of the spec applies at once.");
    }
  }
}
