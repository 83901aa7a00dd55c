import fc from "fast-check";
import { expect, test } from "vitest";
import { causeIn, parseInfo, parseListing } from "./inventory.ts";

test("a listing gives each whole segment and each history, and nothing else", () => {
  const segment = fc.stringMatching(/^[0-9A-F]{24}$/);
  const file = fc.tuple(segment, fc.constantFrom("", ".zst", ".gz", ".lz4"), fc.nat());
  const sum = "ab".repeat(20);
  fc.assert(
    fc.property(fc.uniqueArray(file, { selector: ([name]) => name }), segment, (files, other) => {
      const entry = (path: string, time = 1) => [`16-1/${path}`, { type: "file", size: 9, time }];
      const json = JSON.stringify(
        Object.fromEntries([
          ["16-1", { type: "path" }],
          entry("0000001A.history"),
          ...[`.partial-${sum}.zst`, ".00000028.backup", `-${sum}.zst.pgbackrest.tmp`].map((end) =>
            entry(`x/${other}${end}`),
          ),
          ...files.map(([name, ending, time]) => entry(`${name.slice(0, 16)}/${name}-${sum}${ending}`, time)),
        ]),
      );
      expect(parseListing(json)).toEqual({
        segments: new Map(files.map(([name, , time]) => [name, time * 1000])),
        histories: new Map([[26, "16-1/0000001A.history"]]),
      });
    }),
    { seed: 1 },
  );
});

test("an error is cut down to its cause, without the request that it quotes", () => {
  const request = "ERROR: [039]: HTTP request failed with 404 (Not Found):\n  *** Path/Query ***:\n  x-amz-date: 1\n";
  const body =
    "<Error><Code>NoSuchBucket</Code><Message>No such</Message><AWSAccessKeyId>AKIA</AWSAccessKeyId></Error>";
  expect(causeIn(`DETAIL: file\n${request}${body}`)).toBe("the object store answers NoSuchBucket: No such");
  expect(causeIn(request)).toBe("HTTP request failed with 404 (Not Found):");
  expect(causeIn("ERROR: [041]: raised from local-1 protocol: unable to open\n  HINT: look\nINFO: end")).toBe(
    "unable to open",
  );
});

test("an archive that cannot be decrypted is reported, whatever bytes its error quotes", () => {
  const status = `{"code":99,"message":"[FormatError] key/value found outside of section at line 1: \u0001\u0019"}`;
  const [archive] = parseInfo(`[{"name":"7-abcdef01","db":[],"backup":[],"repo":[{"status":${status}}]}]`);
  expect(archive).toMatchObject({ backups: [], problem: expect.stringContaining("encryptionSecret") });
});
