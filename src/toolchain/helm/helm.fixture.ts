import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import { parseAllDocuments } from "yaml";
import { condaFolder } from "../../local/tools/conda.ts";
import { HELM } from "../../local/tools/pinned.ts";
import { writeOutput } from "../output-folder.ts";
import { packageFor } from "../packaging/package.ts";

export const objectsIn = (text) => parseAllDocuments(text, { version: "1.1" }).flatMap((each) => each.toJS() ?? []);

/** Real Helm, with settings and a folder of its own. It reaches only the cluster whose kubeconfig it is given. */
export function useHelm() {
  const home = mkdtempSync(join(tmpdir(), "trimtab-helm-"));
  let program;
  beforeAll(async () => {
    program = join(await condaFolder(HELM, {}), "bin/helm");
  });
  afterAll(() => rmSync(home, { recursive: true }));
  const helm = async (args, { values, kubeconfig = join(home, "no-cluster") } = {}) => {
    const file = join(mkdtempSync(join(home, "values-")), "values.json");
    writeFileSync(file, JSON.stringify(values ?? {}));
    const options = { env: { HOME: home, KUBECONFIG: kubeconfig }, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(program, [...args, ...(values ? ["--values", file] : [])], options)).stdout;
  };
  const chart = async (operator, options = {}) => {
    const folder = mkdtempSync(join(home, "chart-"));
    await writeOutput(folder, packageFor(operator, { format: "helm", ...options }));
    return folder;
  };
  const render = async (folder, values, namespace = "home") =>
    objectsIn(await helm(["template", "release", folder, "--namespace", namespace], { values }));
  return { helm, chart, render };
}
