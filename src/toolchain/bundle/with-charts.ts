import { join } from "node:path";
import type { Plugin } from "esbuild";
import type { BundledChart } from "./bundled-chart.ts";
import { PACKAGE_ROOT } from "./compile.ts";

const MACHINE: string = join(PACKAGE_ROOT, "dist/helm/machine.js");
const NO_HELM: string = "There is no usable helm on PATH. Install Helm 3.17 or later, or set TRIMTAB_HELM to its path.";

/** Puts the charts into the bundle, in place of the code that reads them from disk and installs Helm. */
export function withCharts(charts: readonly BundledChart[]): Plugin {
  const encoded = charts.map(({ id, files }) => [
    id,
    [...files].map(([path, bytes]) => [path, bytes.toString("base64")]),
  ]);
  const contents = `const charts = new Map(${JSON.stringify(encoded)});
export function chartFilesFor(id) {
  if (!charts.has(id)) throw new Error("The chart of " + id + " is defined, but its controller is not in defineOperator.");
  return new Map(charts.get(id).map(([path, text]) => [path, Buffer.from(text, "base64")]));
}
export async function installHelm() { throw new Error(${JSON.stringify(NO_HELM)}); }`;
  return {
    name: "with-charts",
    setup(plugin): void {
      plugin.onLoad({ filter: /machine\.js$/ }, ({ path }) => (path === MACHINE ? { contents } : undefined));
    },
  };
}
