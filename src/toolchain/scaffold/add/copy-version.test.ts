import { expect, test } from "vitest";
import { withVersion } from "./copy-version.ts";
import { parseSource } from "./syntax.ts";

const IMPORT = 'import { defineKind } from "trimtab";\n';
const add = (text) => withVersion(parseSource(IMPORT + text), { stored: "Site", name: "SiteV3", version: "v3" });

/** The two definitions, found by running the file. */
function definitionsIn(text) {
  const body = `${text.replace(IMPORT, "").replaceAll("export ", "")}\nreturn { Site, SiteV3 };`;
  return new Function("defineKind", body)((options) => options);
}

test("the copy goes above the original's comment, and the original gains only its versions", () => {
  const original = '/** A site. */\n// Stored.\nexport const Site = defineKind({\n  version, // why\n  kind: "Site",\n';
  const text = add(`const version = "v1"; // first\n${original}});\n`);
  expect(text).toMatch(
    /\/\/ first\n\/\/ v3 is served.*\nexport const SiteV3 = defineKind\(\{\n {2}version: "v3", \/\/ why\n/,
  );
  expect(text).toContain(`});\n\n${original}  versions: [\n    { kind: SiteV3,`);

  const { Site, SiteV3 } = definitionsIn(text);
  const [{ kind, toStorage, fromStorage }] = Site.versions;
  expect([Site.version, kind]).toEqual(["v1", SiteV3]);
  expect(fromStorage(toStorage({ spec: { size: 1 } }))).toEqual({ spec: { size: 1 } });
});

test.for([
  '{ versions: ["v2"], version: "v1", kind: "Site" }',
  '{ version: "v1", /* , */ versions: ["v2"], kind: "Site" }',
  '{\n  version: "v1",\n  kind: "Site", // last but one\n  versions: [\n    "v2",\n  ],\n}',
])("the copy of %j has no versions of its own", (options) => {
  const { Site, SiteV3 } = definitionsIn(add(`export const Site = defineKind(${options});`));
  expect(SiteV3).toEqual({ version: "v3", kind: "Site" });
  expect(Site.versions).toMatchObject(["v2", { kind: SiteV3 }]);
});

test.for([
  'export const Site = defineKind({ ...shared, version: "v1" });',
  'export const Site = defineKind({ version: "v1", versions });',
  'export const Site = siteAt({ version: "v1" });',
  'export const Site = defineKind({ version: "v1" }), SiteV3 = 1;',
  'export const version = "v1", Site = defineKind({ version });',
])("it makes no edit to %s", (text) => {
  expect(add(text)).toBeUndefined();
});
