import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../../../test/project.fixture.ts";
import { AGENT, chartOf, header, VAULT, writeChart } from "../charts.fixture.ts";
import { unpack } from "./archive.ts";
import { chartFrom } from "./chart.ts";
import { readChartFiles } from "./read.ts";

const LONG = `templates/${"deep/".repeat(20)}näme.yaml`;
const source = project({ "shop/Chart.yaml": header("shop"), [`shop/${LONG}`]: "x".repeat(513), "shop/empty": "" });

function packed(...flags) {
  execFileSync("tar", ["-czf", "shop.tgz", ...flags, "shop"], { cwd: source.dir });
  return join(source.dir, "shop.tgz");
}

test.for(["ustar", "pax", "gnu"])("an archive in the %s format holds what its folder does", (format) => {
  const files = readChartFiles(packed(`--format=${format}`));
  expect([...files.keys()]).toEqual(["Chart.yaml", "empty", LONG]);
  expect(files).toEqual(readChartFiles(join(source.dir, "shop")));
});

test("an archive that leads out of the chart, or unpacks to too much, is refused", () => {
  const escaping = packed("--absolute-names", "--transform=s|empty|../../empty|");
  expect(() => readChartFiles(escaping)).toThrow("is not a chart's folder or .tgz archive");
  expect(() => unpack(gzipSync(Buffer.alloc(51 * 2 ** 20), { level: 1 }), "big.tgz")).toThrow("more than 50 MiB");
});

test("a damaged archive gives paths inside the chart, or one message", () => {
  const tar = gunzipSync(readFileSync(packed("--format=pax", "--blocking-factor=1")));
  const damage = fc.array(fc.tuple(fc.nat(tar.length - 1), fc.constantFrom(0, ...Buffer.from("./\\-79Lx"))), {
    maxLength: 40,
  });
  const survives = (edits, length) => {
    const copy = Buffer.from(tar);
    for (const [at, byte] of edits) copy[at] = byte;
    let paths = [];
    try {
      paths = [...unpack(gzipSync(copy.subarray(0, length)), "in.tgz").keys()];
    } catch (error) {
      expect(error.message).toBe("in.tgz is not a chart's folder or .tgz archive");
    }
    for (const path of paths) expect(join("/chart", path)).toBe(`/chart/${path}`);
  };
  fc.assert(fc.property(damage, fc.nat(2 * tar.length), survives), { seed: 1, numRuns: 200 });
});

test("what .helmignore names stays out, and a loop of links is refused", () => {
  const left = ["a.swp", "templates/b.swp", "secrets/key", "top", ".git/HEAD"];
  const kept = ["Chart.yaml", "files/secrets", "files/top"];
  const { dir } = project({
    ...Object.fromEntries([...left, ...kept].map((path) => [path, ""])),
    ".helmignore": "\uFEFF*.swp\r\n# files/\r\nsecrets/\r\n/top\r\n",
  });
  expect([...readChartFiles(dir).keys()]).toEqual([".helmignore", ...kept]);
  symlinkSync(dir, join(dir, "loop"));
  expect(() => readChartFiles(dir)).toThrow(/ELOOP/);
});

test.for([
  ["{{ randAlphaNum 8 }}", true],
  ['{{- $ca := genCA "a" 1 -}}', true],
  ['{{ now | date "2006" }}', true],
  ["{{ range keys .Values.a }}{{ end }}", true],
  ["{{ range keys .Values.a | sortAlpha }}{{ end }}", false],
  ['now {{ .Values.now }} {{ $lookup }} {{ fail "set it now" }} {{/* lookup */}}', false],
])("whether %s may render otherwise next time is %s", ([text, unsteady]) => {
  expect(chartOf({ "templates/a.yaml": text }).unsteady).toBe(unsteady);
});

test("packaged subcharts count", () => {
  const chart = chartFrom(readChartFiles(writeChart({ "Chart.yaml": header("both") }, { agent: AGENT, vault: VAULT })));
  expect(chart).toMatchObject({ title: "both-1.10.0", unsteady: true, asksCluster: true });
  expect(chart.crds.map(({ metadata }) => metadata.name)).toEqual(["probae.agent.example.com"]);
});
