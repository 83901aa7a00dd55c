import type { REPOSITORY_KEY } from "./repository.ts";
import type { RESTORE_KEY } from "./restore.ts";

/** The keys of the Secret through which the controller hands the agents their credentials. */
export const CREDENTIAL_KEYS = ["app-password", "replicator-password", "ca.crt", "tls.crt", "tls.key"] as const;

/** The key of that Secret that holds the `Catalog`. It is absent while nothing is declared. */
export const CATALOG_KEY = "catalog.json";

export type Credentials = Readonly<Record<(typeof CREDENTIAL_KEYS)[number], string>> & {
  readonly [CATALOG_KEY]?: string;
  readonly [REPOSITORY_KEY]?: string;
  readonly [RESTORE_KEY]?: string;
};

type SecretData = Readonly<Record<string, string>>;

/** A Secret's `data` as text, without its empty entries. */
export function decodeSecret(data: SecretData | undefined): Partial<SecretData> {
  const entries = Object.entries(data ?? {}).filter(([, value]) => value);
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
}

export function encodeSecret(values: SecretData): SecretData {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString("base64")]));
}

export function isComplete(values: Partial<SecretData>): values is Credentials {
  return CREDENTIAL_KEYS.every((key) => values[key] !== undefined);
}
