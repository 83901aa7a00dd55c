import { createHash } from "node:crypto";
import { type Context, durationMs, type Live } from "trimtab";
import { Secret } from "trimtab/kinds";
import type { RoleSpec } from "../api/catalog.ts";
import { APP, CLUSTER_LABEL, GROUP } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { isUsablePassword } from "../config/scram.ts";
import { alternateOf } from "../protocol/catalog.ts";
import { decodeSecret, encodeSecret } from "../protocol/credentials.ts";
import type { Problem } from "../protocol/report.ts";
import { type Circumstances, type Keyring, nextKeyring } from "../protocol/rotation.ts";
import { labelsFor, selectorFor } from "./labels.ts";
import { loginValues, newPassword, unusablePassword } from "./login.ts";

type Ctx = Context<typeof PostgresCluster, { owns: [typeof Secret] }>;

/** Marks the Secrets that are generated for declared roles. */
const GENERATED_LABEL: string = `${GROUP}/generated-login`;

/** No two roles get the same name. One that cannot be spelt in a Secret's name gets a hash. */
export function roleSecretName(cluster: string, role: string): string {
  if (/^[a-z0-9]+([-_][a-z0-9]+)*$/.test(role)) {
    return `${cluster}-role-${role.replaceAll("-", "--").replaceAll("_", "-")}`;
  }
  const words = role.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `${[cluster, "role", ...words].join("-")}.${createHash("sha256").update(role).digest("hex").slice(0, 10)}`;
}

/** Those of roles that the spec no longer has are among them. */
export function roleSecretsOf(cluster: Cluster, ctx: Ctx): Promise<Live<typeof Secret>[]> {
  return ctx.list(Secret, { selector: { ...selectorFor(cluster), [GENERATED_LABEL]: "true" } });
}

export async function deleteRoleSecret(cluster: Cluster, role: string, ctx: Ctx): Promise<void> {
  const secret = await ctx.get(Secret, roleSecretName(cluster.metadata.name, role));
  if (secret && isGenerated(cluster, secret)) await ctx.delete(Secret, secret);
}

export async function referencedPassword(
  { name, key }: NonNullable<RoleSpec["passwordSecret"]>,
  ctx: Ctx,
): Promise<string | Problem> {
  const secret = await ctx.get(Secret, name);
  const password = new Map(Object.entries(decodeSecret(secret?.data))).get(key);
  if (password === undefined) {
    const lack = secret ? `has nothing under the key ${key}` : "does not exist";
    return { reason: "PasswordMissing", message: `Secret ${name} ${lack}. Any earlier password stays in force` };
  }
  return isUsablePassword(password) ? password : { reason: "PasswordUnusable", message: unusablePassword(name) };
}

interface Inputs {
  readonly stored: Keyring | undefined;
  readonly confirmed: boolean;
  readonly authority: string;
}

/** Keeps a role's generated Secret. It gives no keyring if the name is taken. */
export async function applyRoleSecret(
  cluster: Cluster,
  role: RoleSpec,
  { stored, confirmed, authority }: Inputs,
  ctx: Ctx,
): Promise<{ keyring?: Keyring; problem?: Problem }> {
  const name = roleSecretName(cluster.metadata.name, role.name);
  const secret = await ctx.get(Secret, name);
  if (secret && !isGenerated(cluster, secret)) {
    const message = `Secret ${name} was not generated for it: name it in passwordSecret, or remove it`;
    return { problem: { reason: "ForeignObject", message } };
  }

  const { username, password } = decodeSecret(secret?.data);
  const usable = password === undefined || isUsablePassword(password);
  const published: Circumstances["published"] = secret && {
    side: username === alternateOf(role.name) ? "alternate" : "own",
    password: usable ? password : undefined,
  };
  const periodMs = role.rotateEvery === undefined ? undefined : durationMs(role.rotateEvery);
  const at = { now: ctx.now().getTime(), periodMs, published, confirmed: confirmed && usable, fresh: newPassword() };
  const keyring = nextKeyring(stored, at);
  if (!usable) {
    // With nothing stored, a new password would replace one that clients may still be using.
    return { ...(stored && { keyring }), problem: { reason: "PasswordUnusable", message: unusablePassword(name) } };
  }

  const owned = cluster.spec.databases?.find(({ owner, state }) => owner === role.name && state === "Present");
  const account = {
    username: keyring.active === "own" ? role.name : alternateOf(role.name),
    password: keyring.password,
    dbname: owned?.name ?? APP,
  };
  const metadata = { name, labels: { ...labelsFor(cluster), [GENERATED_LABEL]: "true" } };
  await ctx.apply(Secret, { metadata, data: encodeSecret(loginValues(cluster, account, authority)) }, { retain: true });
  if (stored?.staged && stored.active !== keyring.active) {
    ctx.event("PasswordRotated", `Secret ${name} has a new login. The last one works for ${role.rotateEvery} more`);
  }
  if (periodMs !== undefined && !keyring.staged) ctx.requeueAt(new Date(keyring.since + periodMs));
  return { keyring };
}

function isGenerated(cluster: Cluster, { metadata: { labels } }: Live<typeof Secret>): boolean {
  return labels?.[GENERATED_LABEL] !== undefined && labels[CLUSTER_LABEL] === cluster.metadata.name;
}
