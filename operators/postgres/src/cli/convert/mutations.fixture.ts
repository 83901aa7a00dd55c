import fc from "fast-check";
import { parseManifests } from "trimtab/client";
import { CNPG, ZALANDO } from "./inputs.fixture.ts";

export const ORIGINALS = parseManifests(`${ZALANDO}---\n${CNPG}`, "inputs");

/** The path of every value inside another. */
function pathsIn(value: unknown): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

export const valueAt = (root: unknown, path: readonly string[]) => path.reduce((value, key) => value?.[key], root);

const WORDS = [
  ...["", "app", "postgres", "template1", "pg_x", "x~alt", "pg_read_server_files", "é".repeat(40), "r".repeat(61)],
  ...["a\nb", "a\0b", "fsync", "minimal", "wal_level", "14", "16.02", "10Mi", "-1Gi", "absent", "nologin", "off"],
  ...["host all @admins all md5", "include x", "__proto__", "constructor", "@daily", "0 0 0 31 2 *", "s3://UP/.."],
];
const ODD_VALUES = [...WORDS, null, true, false, 0, -1, 12, 1.5, 1e30, [], {}, [null], [{}], { toString: 1 }];

export const placesInSpecs = pathsIn(ORIGINALS).filter((path) => path[1] === "spec");

/** The originals, with some values replaced and some keys renamed. */
export const mutants = fc
  .array(
    fc.tuple(
      fc.constantFrom(...placesInSpecs),
      fc.oneof(fc.record({ value: fc.constantFrom(...ODD_VALUES) }), fc.record({ key: fc.constantFrom(...WORDS) })),
    ),
    { minLength: 1, maxLength: 12, size: "max" },
  )
  .map((changes) => {
    const manifests = structuredClone(ORIGINALS);
    for (const [path, change] of changes) {
      const [parent, key] = [valueAt(manifests, path.slice(0, -1)), path.at(-1)];
      if (typeof parent !== "object" || parent === null || !Object.hasOwn(parent, key)) continue;
      if ("value" in change) parent[key] = structuredClone(change.value);
      else if (!Array.isArray(parent)) {
        const value = parent[key];
        delete parent[key];
        Object.defineProperty(parent, change.key, { value, enumerable: true, writable: true, configurable: true });
      }
    }
    return manifests;
  });
