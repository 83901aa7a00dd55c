import { createHash, createHmac, pbkdf2Sync, randomBytes } from "node:crypto";

const ITERATIONS = 4096;

/** Printable ASCII. SASLprep leaves it as it is, so every client derives the same key from it. */
export function isUsablePassword(password: string): boolean {
  return /^[ -~]{1,512}$/.test(password);
}

/** What PostgreSQL stores for a password (RFC 5802), so that the password itself never appears in SQL. */
export function scramVerifier(password: string): string {
  const salt = randomBytes(16);
  const salted = pbkdf2Sync(password, salt, ITERATIONS, 32, "sha256");
  const keyed = (text: string): Buffer => createHmac("sha256", salted).update(text).digest();
  const storedKey = createHash("sha256").update(keyed("Client Key")).digest("base64");
  return `SCRAM-SHA-256$${ITERATIONS}:${salt.toString("base64")}$${storedKey}:${keyed("Server Key").toString("base64")}`;
}
