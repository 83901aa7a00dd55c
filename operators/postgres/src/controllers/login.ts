import { randomBytes } from "node:crypto";
import { childNames, POSTGRES_PORT } from "../api/names.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { renderUri } from "../config/conninfo.ts";

/** What a Secret for clients holds. */
export function loginValues(
  { metadata: { name, namespace } }: Cluster,
  account: Readonly<Record<"username" | "password" | "dbname", string>>,
  authority: string,
): Record<string, string> {
  const fields = { ...account, host: `${childNames(name).readWrite}.${namespace}.svc`, port: String(POSTGRES_PORT) };
  return { ...fields, uri: renderUri(fields), "ca.crt": authority };
}

export function newPassword(): string {
  return randomBytes(24).toString("hex");
}

export function unusablePassword(secret: string): string {
  return `The password in Secret ${secret} must be at most 512 printable ASCII characters, with no line break at its end. The last one stays in force`;
}
