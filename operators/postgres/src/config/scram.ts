import { createHash, createHmac, pbkdf2Sync, randomBytes } from "node:crypto";

const ITERATIONS = 4096;
const SALT_BYTES = 16;

/** Printable ASCII. SASLprep leaves it as it is, so every client derives the same key from it. */
export function isUsablePassword(password: string): boolean {
  return /^[ -~]{1,512}$/.test(password);
}

/**
 * What PostgreSQL stores for a password (RFC 5802), so that the password itself never appears in SQL.
 * It keeps the salt of the `stored` verifier: PgBouncer logs in with its clients' keys, which a new salt would spoil.
 */
export function scramVerifier(password: string, stored?: string | null): string {
  const kept = /^SCRAM-SHA-256\$\d+:([A-Za-z0-9+/]{22}==)\$/.exec(stored ?? "")?.[1];
  return verifierOf(password, kept ? Buffer.from(kept, "base64") : randomBytes(SALT_BYTES));
}

/** The same verifier whenever this account has this password. A salt is no secret: servers tell it to anyone. */
export function stableVerifier(password: string, account: string): string {
  return verifierOf(password, createHash("sha256").update(account).digest().subarray(0, SALT_BYTES));
}

function verifierOf(password: string, salt: Buffer): string {
  const salted = pbkdf2Sync(password, salt, ITERATIONS, 32, "sha256");
  const keyed = (text: string): Buffer => createHmac("sha256", salted).update(text).digest();
  const storedKey = createHash("sha256").update(keyed("Client Key")).digest("base64");
  return `SCRAM-SHA-256$${ITERATIONS}:${salt.toString("base64")}$${storedKey}:${keyed("Server Key").toString("base64")}`;
}
