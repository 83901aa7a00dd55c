import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseManifests } from "trimtab/client";
import { afterAll, expect, test } from "vitest";
import { CNPG, ZALANDO } from "./convert/inputs.fixture.ts";
import { runProgram } from "./program.ts";

const folder = mkdtempSync(join(tmpdir(), "trimtab-convert-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(content) {
  const path = join(folder, crypto.randomUUID());
  writeFileSync(path, content);
  return path;
}

async function convert(...args) {
  const said = { out: "", err: "" };
  const terminal = { out: (text) => (said.out += text), err: (text) => (said.err += text) };
  const code = await runProgram(["convert", ...args], { ...terminal, signal: new AbortController().signal });
  return { code, ...said };
}

test("the built plugin reads standard input, with no cluster, and keeps the report out of the manifests", () => {
  const plugin = join(import.meta.dirname, "../../../../bin/kubectl-pgc.js");
  const env = { KUBECONFIG: join(folder, "none") };
  const { status, stdout, stderr } = spawnSync(process.execPath, [plugin, "convert"], { input: ZALANDO, env });
  expect(status).toBe(0);
  expect(parseManifests(stdout, "output")).toMatchObject([{ kind: "PostgresCluster", spec: { version: "16" } }]);
  expect(String(stdout)).toContain("# Supply spec.restore: ");
  expect(String(stderr)).toMatch(/^postgresql retail\/tills\n {2}You must supply:\n.*\n {4}spec\.volume\.iops: /s);
});

test("every form of a file gives the same manifests", async () => {
  const { out } = await convert(file(CNPG));
  const stored = { uid: "1", resourceVersion: "2", generation: 3, managedFields: [{ manager: "kubectl" }] };
  const items = parseManifests(CNPG, "input").map((item) => ({
    ...item,
    metadata: { ...item.metadata, ...stored },
    status: { phase: "Fine" },
  }));
  for (const files of [
    [`\uFEFF${CNPG.replaceAll("\n", "\r\n")}`],
    [Buffer.from(`\uFEFF${CNPG}`, "utf16le")],
    [JSON.stringify({ apiVersion: "v1", kind: "List", items })],
    CNPG.split("---\n").reverse(),
  ]) {
    expect(await convert(...files.map(file))).toMatchObject({ code: 0, out });
  }
});

test("text from the input does nothing to a terminal, and keeps its value", async () => {
  const input = ZALANDO.replace("12MB", '"\\u009b2J\\u202e\\n"').replace("iops", '"\\e[2J"');
  const { out, err } = await convert(file(input));
  expect(out + err).toMatch(/^[ -~\n]*$/);
  expect(parseManifests(out, "output")[0].spec.parameters.work_mem).toBe("\u009b2J\u202e\n");
});

test("--json gives the manifests with their findings, and the objects that were skipped", async () => {
  const secret = file("{ apiVersion: v1, kind: Secret, metadata: { name: s3 } }");
  const { out, err } = await convert(file(ZALANDO), secret, "--json", "--suffix=-2", "-n", "new");
  expect(JSON.parse(out)).toMatchObject({
    clusters: [{ source: "postgresql retail/tills", manifest: { metadata: { name: "tills-2", namespace: "new" } } }],
    skipped: ["Secret s3"],
  });
  expect(err).toBe("");
});

test("bad input gets an error that names the cause, and no output", async () => {
  const huge = file("");
  truncateSync(huge, 2 ** 33);
  for (const [path, cause] of [
    [join(folder, "none"), "there is no such file"],
    [folder, "it is a folder"],
    [huge, "the input is larger than"],
    [file(""), "It is empty"],
    [file("{ apiVersion: cluster.example/v1, kind: Cluster }"), "starts with a Cluster of cluster.example/v1"],
    [file(ZALANDO.replace("  teamId", "\tteamId")), ":8:1: a tab is used"],
  ]) {
    expect(await convert(path)).toEqual({ code: 1, out: "", err: expect.stringContaining(cause) });
  }
  expect(await convert(huge, "--suffix=_")).toMatchObject({ code: 2 });
});
