import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stockImage } from "../api/versions.ts";
import { renderConninfo, renderPassfile, renderUri } from "./conninfo.ts";
import { defaultParameters } from "./defaults.ts";
import { closedHba, HBA_FILE_REFERENCE, HBA_LINE, openHba, ownersLine } from "./hba.ts";
import { mergeParameters, renderConf } from "./postgresql-conf.ts";
import { isReserved } from "./reserved.ts";
import { isUsablePassword, scramVerifier } from "./scram.ts";
import { standbyFloors } from "./standby-floors.ts";

const seeded = { seed: 16_2, numRuns: 300 };
const awkward = fc.string({
  unit: fc.constantFrom("'", "\\", "\n", "\r", "#", "=", " ", ":", "@", "/", "%", "n", "é", "$&"),
});

describe("postgresql.conf", () => {
  test("any value stays one quoted value on one line", () => {
    fc.assert(
      fc.property(awkward, (value) => {
        const [, quoted] = /^search_path = '((?:[^'\\\n\r]|''|\\.)*)'\n$/.exec(renderConf({ search_path: value }));
        const read = quoted.replace(/''|\\./g, (pair) => ({ "\\n": "\n", "\\r": "\r" })[pair] ?? pair[1]);
        expect(read).toBe(value);
      }),
      seeded,
    );
  });

  test.each([
    [{ "fsync = off #": "x" }, /not the name of a parameter/],
    [{ "a\nfsync": "off" }, /not the name of a parameter/],
    [{ search_path: "a\0b" }, /"search_path" has a NUL/],
  ])("%j is refused", (parameters, message) => expect(() => renderConf(parameters)).toThrow(message));

  test("a later layer wins in any letter case", () => {
    expect(mergeParameters({ timezone: "UTC" }, { TimeZone: "CET" })).toEqual({ timezone: "CET" });
  });

  test("reserved names are known in any letter case, and by prefix", () => {
    expect(["FSync", "Recovery_Target_Time", "trimtab.term", "work_mem"].map(isReserved)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  test("slots may hold back a quarter of the volume", () => {
    expect(defaultParameters(2n ** 30n)).toMatchObject({ max_slot_wal_keep_size: "256MB", max_wal_size: "256MB" });
    expect(defaultParameters(50n * 2n ** 30n)).toMatchObject({
      max_slot_wal_keep_size: "12800MB",
      max_wal_size: "1024MB",
    });
  });

  test("a standby keeps its primary's higher limits, even when the parameter is removed", () => {
    const control = new Map([
      ["max_connections setting", "200"],
      ["max_locks_per_xact setting", "64"],
    ]);
    expect(standbyFloors({}, control)).toEqual({ max_connections: "200" });
    expect(standbyFloors({ max_connections: "300", max_locks_per_transaction: "32" }, control)).toEqual({
      max_locks_per_transaction: "64",
    });
  });
});

describe("pg_hba.conf", () => {
  test("an owner's line is refused, or is one line between ours and the default", () => {
    fc.assert(
      fc.property(awkward, (tail) => {
        const line = `host all ${tail}`;
        if (!HBA_LINE.test(line)) return void expect(() => openHba([line])).toThrow(/not one record/);
        if (HBA_FILE_REFERENCE.test(line)) return void expect(() => openHba([line])).toThrow(/reads a file/);
        const text = openHba([line]);
        const lines = text.replace(/\\\r?\n/g, "").split(/\r?\n/);
        expect(text.startsWith(closedHba())).toBe(true);
        expect(lines.slice(-3)).toEqual([line, "hostssl all all all scram-sha-256", ""]);
        expect(ownersLine([line], lines.length - 2)).toBe(line);
      }),
      seeded,
    );
  });

  test("a directive that reads a file is no record", () => {
    expect(() => openHba(["include /etc/passwd"])).toThrow(/not one record/);
  });
});

describe("connection strings", () => {
  test("any value stays one value of a conninfo and one field of a password file", () => {
    fc.assert(
      fc.property(awkward, (value) => {
        const [, quoted] = /^host='((?:[^'\\]|\\.)*)' port='1'$/s.exec(renderConninfo({ host: value, port: 1 }));
        const [, field] = /^\*:\*:\*:u:((?:[^:\\]|\\.)*)\n$/s.exec(renderPassfile("u", value));
        expect([quoted, field].map((text) => text.replace(/\\(.)/gs, "$1"))).toEqual([value, value]);
      }),
      seeded,
    );
  });

  test("any password stays the password of the URI", () => {
    fc.assert(
      fc.property(awkward, (password) => {
        const url = new URL(
          renderUri({ username: "app", password, host: "db-rw.prod.svc", port: "5432", dbname: "app" }),
        );
        expect([decodeURIComponent(url.password), url.host, url.pathname, url.search]).toEqual([
          password,
          "db-rw.prod.svc:5432",
          "/app",
          "?sslmode=require",
        ]);
      }),
      seeded,
    );
  });
});

test("a verifier is salted, and has no character that SQL would need escaped", () => {
  expect(scramVerifier("it's")).toMatch(/^SCRAM-SHA-256\$4096:[\w+/]{22}==\$[\w+/]{43}=:[\w+/]{43}=$/);
  expect(scramVerifier("it's")).not.toBe(scramVerifier("it's"));
  expect(["it's", "pass\n", "pässword", ""].map(isUsablePassword)).toEqual([true, false, false, false]);
});

test("a stock image names a Debian release that its version was built for", () => {
  expect(["15.2", "15.3", "15.20", "16.2", "18"].map(stockImage)).toEqual([
    "postgres:15.2-bullseye",
    "postgres:15.3-bookworm",
    "postgres:15.20-bookworm",
    "postgres:16.2-bookworm",
    "postgres:18-bookworm",
  ]);
});
