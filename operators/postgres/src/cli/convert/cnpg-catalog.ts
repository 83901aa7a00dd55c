import { APP } from "../../api/names.ts";
import type { Companions } from "./companions.ts";
import type { Draft, Target } from "./draft.ts";
import type { Field } from "./field.ts";

const STATES: Readonly<Record<string, string>> = { present: "Present", absent: "Absent" };
const ONCE: string = "It applied once, when the database was made. A copy of the running server has the result.";

/** Carries over a Cluster's roles and databases, wherever they are declared. */
export function carryCatalog(draft: Draft, spec: Field, companions: Companions): void {
  for (const role of spec.at("managed", "roles").items()) carryRole(draft, role);
  for (const method of ["initdb", "recovery", "pg_basebackup"]) carryBootstrap(draft, spec.at("bootstrap", method));
  for (const database of companions.ofCluster("Database")) carryDatabase(draft, database);
}

function declare(draft: Draft, list: "roles" | "databases", from: Field): Target | undefined {
  const target = draft.named(list, from.at("name").text(), from);
  if (!target) return undefined;
  from.at("name").use();
  carryState(draft, target, from.at("ensure"));
  return target;
}

function carryState(draft: Draft, target: Target, ensure: Field): void {
  if (ensure.choice(STATES) === "Absent") draft.set([...target, "state"], "Absent", ensure);
  ensure.use();
}

function carryRole(draft: Draft, from: Field): void {
  const role = declare(draft, "roles", from);
  if (!role) return;
  from.ignoreDefaults({ connectionLimit: -1, inherit: true, disablePassword: false });
  const login = from.at("login");
  if (!draft.set([...role, "login"], login.flag() ?? false, login) && !login.exists) from.note("It can log in.");
  draft.carry([...role, "createDatabase"], from.at("createdb"));
  draft.carry([...role, "bypassRowSecurity"], from.at("bypassrls"));
  draft.carry([...role, "connectionLimit"], from.at("connectionLimit"));
  for (const group of from.at("inRoles").items()) draft.add([...role, "memberOf"], group.value, group);
  carryPassword(draft, role, from.at("passwordSecret"));
  for (const attribute of ["superuser", "replication", "createrole"]) {
    from.ignoreDefaults({ [attribute]: false });
    const loss = `A declared role loses ${attribute.toUpperCase()}. Remove its entry, and a copy keeps the role as it is.`;
    from.at(attribute).drop(loss);
  }
}

function carryPassword(draft: Draft, role: Target, secret: Field): void {
  const name = secret.at("name");
  if (name.exists) draft.set([...role, "passwordSecret"], { name: name.value }, name);
  const logsIn = draft.get([...role, "login"]) !== false && draft.get([...role, "state"]) !== "Absent";
  if (logsIn && !draft.get([...role, "passwordSecret"])) secret.note("The role gets a new, generated password.");
}

function carryBootstrap(draft: Draft, method: Field): void {
  const [database, owner, secret] = [method.at("database"), method.at("owner"), method.at("secret")];
  const name = database.text() || APP;
  const ownerName = owner.text() || name;
  if (ownerName === APP) {
    secret.drop(`Role ${APP} gets a generated password. To keep the old one, write it into Secret ${draft.name}-app.`);
  } else {
    const role = draft.named("roles", ownerName, owner.exists ? owner : database);
    if (role && !draft.get([...role, "passwordSecret"])) carryPassword(draft, role, secret);
  }
  if (name !== APP || ownerName !== APP) {
    const target = draft.named("databases", name, database);
    if (target) draft.set([...target, "owner"], ownerName, owner);
    else owner.drop("Its database is not carried over.");
  }
  for (const field of [database, owner]) field.use();
  for (const [, field] of method.entries()) if (field !== secret) field.drop(ONCE);
}

function carryDatabase(draft: Draft, from: Field): void {
  const database = declare(draft, "databases", from);
  if (!database) return;
  from.ignoreDefaults({ databaseReclaimPolicy: "retain" });
  draft.carry([...database, "owner"], from.at("owner"));
  for (const item of from.at("extensions").items()) {
    const extension = draft.add([...database, "extensions"], { name: item.at("name").value }, item.at("name"));
    if (!extension) continue;
    carryState(draft, extension, item.at("ensure"));
    for (const key of ["version", "schema"]) draft.carry([...extension, key], item.at(key));
  }
}
