import fc from "fast-check";
import { expect, test } from "vitest";
import { databaseChanges } from "./databases.ts";
import { extensionChange, inWorkingOrder } from "./extensions.ts";
import { roleChanges, roleDrops } from "./roles.ts";

const plain = { connectionLimit: -1, createDatabase: false, bypassRowSecurity: false };
const declared = (name, more = {}) => ({
  name,
  absent: false,
  logins: { own: { verifier: "V" } },
  memberOf: [],
  ...plain,
  ...more,
});
const found = (name, more = {}, ...groups) => ({
  name,
  login: true,
  inherit: true,
  mighty: false,
  verifier: "V",
  actsAs: null,
  grants: groups.map((group) => ({ group, grantor: "postgres" })),
  ...plain,
  ...more,
});
const shown = (changes) => changes.map((change) => change.sql ?? change.refusal);

test("a role gets only what differs, and one that is not declared is left alone", () => {
  const roles = [found("a", {}, "g"), found("g"), found("stranger", { mighty: true })];
  expect(roleChanges([declared("a", { memberOf: ["g"] })], roles)).toEqual([]);
  expect(roleChanges([declared("a", { memberOf: ["g"], logins: { own: {} } })], roles)).toEqual([]);
  expect(roleDrops([], roles)).toEqual([]);
  const turned = [declared("g", { memberOf: ["a"], connectionLimit: 3 }), declared("a", { logins: {} })];
  expect(shown(roleChanges(turned, roles))).toEqual([
    'alter role "g" connection limit 3',
    'alter role "a" nologin password null',
    'revoke "g" from "a" granted by "postgres"',
    'grant "a" to "g"',
  ]);
});

test("a declared role has no way to control of the server, however long", () => {
  const roles = [
    found("a", { mighty: true }, "far"),
    found("far", {}, "near"),
    found("near", {}, "pg_execute_server_program"),
    found("boss", { mighty: true }),
  ];
  expect(shown(roleChanges([declared("a", { memberOf: ["far", "boss", "pg_monitor"] })], roles))).toEqual([
    'alter role "a" nosuperuser noreplication nocreaterole',
    'revoke "far" from "a" granted by "postgres"',
    'grant "pg_monitor" to "a"',
    expect.stringContaining('"far" would give control'),
    expect.stringContaining('"boss" would give control'),
  ]);
});

test("the alternate login acts as its role, is locked when rotation ends, and is dropped with it", () => {
  const rotating = declared("a", { logins: { own: {}, alternate: { verifier: "W" } } });
  expect(shown(roleChanges([rotating], [found("a")]))).toEqual([
    expect.stringMatching(/^create role "a~alt" login .* password 'W'; alter role "a~alt" set role = "a"$/),
    'grant "a" to "a~alt"',
  ]);
  const both = [found("a"), found("a~alt", { actsAs: "a", verifier: "W" }, "a")];
  expect(roleChanges([rotating], both)).toEqual([]);
  expect(shown(roleChanges([declared("a")], both))).toEqual(['alter role "a~alt" nologin password null']);
  expect(shown(roleDrops([declared("a", { absent: true })], both)).at(-1)).toBe('drop role "a", "a~alt"');
});

test("a database is dropped only when it is declared absent, and keeps its owner unless one is named", () => {
  const changes = (more) => shown(databaseChanges([{ name: "d", ...more }], [{ name: "d", owner: "o" }]));
  expect(databaseChanges([], [{ name: "d", owner: "o" }])).toEqual([]);
  expect([changes({}), changes({ owner: "o" }), changes({ name: "gone", absent: true })]).toEqual([[], [], []]);
  expect(changes({ owner: "p" })).toEqual(['alter database "d" owner to "p"']);
  expect(changes({ absent: true })).toEqual(['drop database "d" with (force)']);
});

const offer = (name, more = {}) => ({ name, version: "2", isDefault: true, schema: null, requires: null, ...more });

test("an untrusted extension's script does not run beside other roles' functions", () => {
  const database = {
    installed: [{ name: "base", version: "1", schema: "public" }],
    offered: [offer("base", { trusted: true }), offer("raw"), offer("upon", { requires: ["base"] })],
    schemas: [{ name: "public", shared: true }],
  };
  const change = (extension) => shown([extensionChange(extension, database) ?? {}])[0];
  expect(change({ name: "raw" })).toMatch(/would run as superuser .* "public"/);
  expect(change({ name: "upon", schema: "own" })).toMatch(/would run as superuser .* "public"/);
  expect(change({ name: "raw", schema: "own" })).toMatch(/^create schema "own";.*create extension "raw" schema "own"$/);
  expect(change({ name: "base" })).toBeUndefined();
  expect(change({ name: "base", version: "2" })).toBe('alter extension "base" update to "2"');
  expect(change({ name: "base", version: "3" })).toBe('the image does not have its version "3"');
  expect(change({ name: "base", absent: true })).toBe('drop extension "base" restrict');
  const listed = [{ name: "a", absent: true }, { name: "b" }, { name: "c", absent: true }, { name: "d" }];
  expect(inWorkingOrder(listed).map(({ name }) => name)).toEqual(["c", "a", "b", "d"]);
});

test("no name changes the shape of a statement", () => {
  const statements = (name) =>
    shown([
      ...roleChanges([declared(name, { memberOf: [`g${name}`], logins: { own: {}, alternate: {} } })], []),
      ...roleDrops([declared(name, { absent: true })], [found(name)]),
      ...databaseChanges([{ name, owner: name }], []),
      extensionChange(
        { name, version: name, schema: name },
        { installed: [], offered: [offer(name, { version: name })], schemas: [] },
      ),
    ]).map((sql) => sql.replace(/"([^"]|"")*"/g, "NAME"));
  const odd = fc.string({ minLength: 1, unit: fc.constantFrom('"', "'", "\\", ";", "--", " ", "$1", "$&", "É") });
  fc.assert(
    fc.property(odd, (name) => void expect(statements(name)).toEqual(statements("plain"))),
    { seed: 63, numRuns: 200 },
  );
});
