import { posix } from "node:path";
import { type Context, messageOf, type ObjectName } from "trimtab";
import { Secret } from "trimtab/kinds";
import { PATHS } from "../api/paths.ts";
import type { PostgresCluster } from "../api/postgres-cluster.ts";
import type { RepositorySpec } from "../api/repository.ts";
import { isUsableValue } from "../config/pgbackrest.ts";
import { decodeSecret } from "../protocol/credentials.ts";
import type { Problem } from "../protocol/report.ts";
import type { Repository } from "../protocol/repository.ts";

export type SecretReader = Context<typeof PostgresCluster, { reads: [typeof Secret] }>;
type Reference = { readonly name: string; readonly key: string };

class Unusable extends Error {}

/** A value of a Secret in the cluster's own namespace, without the line end or byte order mark that a file gives it. */
export async function secretText({ name, key }: Reference, ctx: SecretReader): Promise<string> {
  const secret = await ctx.get(Secret, name);
  const text = new Map(Object.entries(decodeSecret(secret?.data))).get(key)?.replace(/^\uFEFF|[\r\n]+$/g, "");
  if (!text) throw new Unusable(`Secret ${name} ${secret ? `has nothing under the key ${key}` : "does not exist"}`);
  return text;
}

export async function secretLine(reference: Reference, ctx: SecretReader): Promise<string> {
  const text = await secretText(reference, ctx);
  if (isUsableValue(text) && !text.includes("\uFFFD")) return text;
  throw new Unusable(
    `${reference.key} of Secret ${reference.name} must be one line of UTF-8, with no space at either end`,
  );
}

/** Turns the failure to read a Secret's value into a problem. */
export function secretProblem(error: unknown): Problem {
  if (!(error instanceof Unusable)) throw error;
  return { reason: "SecretUnusable", message: messageOf(error) };
}

/** Where the pods mount a repository's claim. */
export function mountOf(claimName: string): string {
  return posix.join(PATHS.repositories, claimName);
}

/** The folder of `owner` in a repository. It is reached only with Secrets and claims of the reconciled cluster's namespace. */
export async function resolveRepository(
  spec: RepositorySpec,
  owner: Required<ObjectName>,
  ctx: SecretReader,
): Promise<Repository> {
  const { s3, volume, path = "", encryptionSecret } = spec;
  const [host = `s3.${s3?.region}.amazonaws.com`, port = "443"] =
    s3?.endpoint?.replace(/^https:\/\/|\/$/g, "").split(":") ?? [];
  const login = s3?.credentialsSecret;
  return {
    format: 1,
    path: posix.join(volume ? mountOf(volume.claimName) : "/", path, owner.namespace ?? "", owner.name),
    s3: s3 && {
      bucket: s3.bucket,
      region: s3.region,
      host,
      port: Number(port),
      uriStyle: (s3.uriStyle ?? (s3.endpoint ? "Path" : "Host")) === "Path" ? "path" : "host",
      ca: s3.caSecret && (await secretText(s3.caSecret, ctx)),
      key: login && {
        id: await secretLine({ name: login.name, key: login.accessKeyIdKey }, ctx),
        secret: await secretLine({ name: login.name, key: login.secretAccessKeyKey }, ctx),
      },
    },
    passphrase: encryptionSecret && (await secretLine(encryptionSecret, ctx)),
  };
}
