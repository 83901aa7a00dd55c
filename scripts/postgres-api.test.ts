import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { POSTGRES_API_FILE, postgresApiPage } from "./postgres-api.ts";

test("the API reference is current", () => {
  expect(readFileSync(POSTGRES_API_FILE, "utf8"), 'Run "npm run docs:api"').toBe(postgresApiPage());
});
