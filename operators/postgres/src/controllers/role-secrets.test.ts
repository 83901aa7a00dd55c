import fc from "fast-check";
import { dnsSubdomain } from "trimtab";
import { expect, test } from "vitest";
import { scramVerifier, stableVerifier } from "../config/scram.ts";
import { roleSecretName } from "./role-secrets.ts";

test("every role has a valid Secret name of its own", () => {
  expect(["billing", "read_only", "read-only"].map((role) => roleSecretName("db", role))).toEqual([
    "db-role-billing",
    "db-role-read-only",
    "db-role-read--only",
  ]);
  const role = fc.string({ minLength: 1, maxLength: 5, unit: fc.constantFrom("a", "A", "-", "_", ".", "é") });
  const roles = [...new Set(fc.sample(role, { seed: 1, numRuns: 3000 })), `${"a-".repeat(31)}a`];
  const names = roles.map((each) => roleSecretName("d".repeat(52), each));
  expect(new Set(names).size).toBe(roles.length);
  expect(names.filter((name) => !dnsSubdomain().safeParse(name).success)).toEqual([]);
});

test("an unchanged password keeps its verifier", () => {
  const verifier = stableVerifier("one", "prod/db/a");
  expect([stableVerifier("one", "prod/db/a"), scramVerifier("one", verifier)]).toEqual([verifier, verifier]);
  expect([stableVerifier("one", "prod/db/b"), stableVerifier("two", "prod/db/a")]).not.toContain(verifier);
  expect(scramVerifier("two", verifier)).not.toBe(verifier);
});
