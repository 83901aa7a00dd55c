import type { Context, Live } from "trimtab";
import type { PersistentVolumeClaim, Pod, Secret } from "trimtab/kinds";
import type { RoleSpec } from "../api/catalog.ts";
import { APP } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { stableVerifier } from "../config/scram.ts";
import { type Catalog, type DeclaredRole, type Login, type Logins, parseCatalog } from "../protocol/catalog.ts";
import { CATALOG_KEY, decodeSecret } from "../protocol/credentials.ts";
import { QUERY_ROLE } from "../protocol/queries.ts";
import type { Problem } from "../protocol/report.ts";
import { formatKeyrings, KEYRINGS_KEY, type Keyring, otherSide, parseKeyrings } from "../protocol/rotation.ts";
import { readable } from "../protocol/stored.ts";
import { readSeats } from "./members.ts";
import { applyRoleSecret, deleteRoleSecret, referencedPassword, roleSecretName } from "./role-secrets.ts";

type Ctx = Context<
  typeof PostgresCluster,
  { owns: [typeof Secret]; reads: [typeof Pod, typeof PersistentVolumeClaim] }
>;

/** How a role logs in. With no `logins`, it goes on as it did. */
interface Access {
  readonly logins?: Logins | undefined;
  readonly keyring?: Keyring | undefined;
  readonly problem?: Problem | undefined;
}

/**
 * Keeps the declared roles' Secrets, and gives the keys that the internal Secret must have for the catalog.
 * A password that cannot be had makes the pass wait, and holds up nothing else.
 */
export async function applyCatalog(
  cluster: Cluster,
  internal: Live<typeof Secret>,
  authority: string,
  ctx: Ctx,
): Promise<Record<string, string>> {
  const stored = decodeSecret(internal.data);
  const last = readable(stored[CATALOG_KEY], parseCatalog);
  const lastKeyrings = readable(stored[KEYRINGS_KEY], parseKeyrings);
  const roles: DeclaredRole[] = [];
  const keyrings = new Map<string, Keyring>();
  const problems: Problem[] = [];

  for (const role of cluster.spec.roles ?? []) {
    const { name, memberOf = [], connectionLimit = -1, createDatabase, bypassRowSecurity } = role;
    const stored = lastKeyrings?.get(name);
    const confirmed = stored?.staged === true && (await isTakenIn(cluster, internal, name, ctx));
    const access = await accessFor(cluster, role, { stored, confirmed, authority }, ctx);
    if (access.keyring) keyrings.set(name, access.keyring);
    if (access.problem) problems.push({ ...access.problem, message: `Role ${name}: ${access.problem.message}` });
    const before = last?.roles.find((each) => each.name === name)?.logins;
    const logins = access.logins ?? (before?.own || before?.alternate ? before : { own: {} });
    const absent = role.state === "Absent";
    roles.push({ name, absent, logins, memberOf, connectionLimit, createDatabase, bypassRowSecurity });
  }
  const hasQueries = (cluster.spec.monitoring?.queries ?? []).length > 0;
  if (hasQueries && !roles.some(({ name }) => name === QUERY_ROLE.name)) roles.unshift(QUERY_ROLE);
  if (problems[0]) ctx.wait(problems[0].reason, problems.map(({ message }) => message).join(". "));

  const databases = (cluster.spec.databases ?? []).map(({ name, state, owner, extensions = [] }) => ({
    name,
    absent: state === "Absent",
    owner,
    extensions: extensions.map(({ name, state, version, schema }) => ({
      name,
      absent: state === "Absent",
      version,
      schema,
    })),
  }));
  const catalog: Catalog = { format: 1, roles, databases };
  return {
    ...(roles.length + databases.length > 0 && { [CATALOG_KEY]: JSON.stringify(catalog) }),
    ...(keyrings.size > 0 && { [KEYRINGS_KEY]: formatKeyrings(keyrings) }),
  };
}

async function accessFor(
  cluster: Cluster,
  role: RoleSpec,
  inputs: Parameters<typeof applyRoleSecret>[2],
  ctx: Ctx,
): Promise<Access> {
  const { name, namespace } = cluster.metadata;
  const login = (password: string | undefined): Login =>
    password === undefined ? {} : { verifier: stableVerifier(password, `${namespace}/${name}/${role.name}`) };

  if (role.name === APP) return { logins: { own: {} } };
  if (role.state === "Absent") await deleteRoleSecret(cluster, role.name, ctx);
  if (role.state === "Absent" || !role.login) return { logins: {} };
  if (role.passwordSecret) {
    const password = await referencedPassword(role.passwordSecret, ctx);
    if (typeof password !== "string") return { problem: password };
    // A generated Secret would go on showing a password that no longer works.
    if (role.passwordSecret.name !== roleSecretName(name, role.name)) await deleteRoleSecret(cluster, role.name, ctx);
    return { logins: { own: login(password) } };
  }

  const { keyring, problem } = await applyRoleSecret(cluster, role, inputs, ctx);
  if (!keyring) return { problem };
  const spare = role.rotateEvery === undefined ? undefined : login(keyring.spare);
  const logins = { [keyring.active]: login(keyring.password), [otherSide(keyring.active)]: spare };
  return { logins: { own: logins.own, alternate: logins.alternate }, keyring, problem };
}

/** Whether a primary has made this role what this version of the internal Secret says. */
async function isTakenIn(cluster: Cluster, internal: Live<typeof Secret>, role: string, ctx: Ctx): Promise<boolean> {
  return (await readSeats(cluster, ctx)).some(
    ({ report }) =>
      report?.revision?.endsWith(`/${internal.metadata.resourceVersion}`) &&
      report.catalog?.settledRoles?.includes(role),
  );
}
