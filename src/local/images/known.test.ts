import { expect, test } from "vitest";
import { NODE_VERSION, POSTGRES_VERSIONS } from "../tools/pinned.ts";
import { canonicalReference, knownImage } from "./known.ts";

test.each([
  ["postgres:16.2-bookworm", "postgres", "16.2", "bookworm"],
  ["docker.io/library/postgres:17", "postgres", POSTGRES_VERSIONS[17], "trixie"],
  ["library/postgres:15.0-trixie", "postgres", "15.0", "trixie"],
  ["node:24", "node", NODE_VERSION, "trixie"],
  ["docker.io/node:24-bookworm-slim", "node", NODE_VERSION, "bookworm"],
])("%s is a known image", (reference, program, version, release) => {
  expect(knownImage(reference)).toEqual({ program, version, release });
});

test.each([
  "postgres",
  "postgres:14",
  "postgres:16.02",
  "postgres:16-alpine",
  "example.com/postgres:16",
  "postgres:16.2/../x",
  "node:22",
  "nginx",
])("%s is unknown", (reference) => expect(knownImage(reference)).toBeUndefined());

test.each([
  ["docker.io/library/shop", "shop:latest"],
  ["localhost:5000/shop", "localhost:5000/shop:latest"],
  ["example.com/library/shop:dev", "example.com/library/shop:dev"],
])("%s is the same image as %s", (reference, canonical) => expect(canonicalReference(reference)).toBe(canonical));
