// The everyday tests of charts again, with Helm 3 first on PATH.
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { findHelm } from "../../../src/helm/render/program.ts";
import { condaFolder } from "../../../src/local/tools/conda.ts";

const bin = join(await condaFolder({ title: "Helm 3", specs: ["kubernetes-helm==3.19.0"] }, {}), "bin");
vi.stubEnv("PATH", `${bin}${delimiter}${process.env.PATH}`);
vi.stubEnv("TRIMTAB_HELM", "");

test("the Helm on PATH is the one that is used", async () => {
  expect(await findHelm(() => {})).toEqual({ path: join(bin, "helm"), major: 3 });
});

await import("../../../src/helm/define-chart.test.ts");
await import("../../../src/helm/project/survey.test.ts");
