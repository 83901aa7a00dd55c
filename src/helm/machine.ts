// What an operator takes from a developer's machine. `trimtab build` puts another module in this one's place.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ChartFiles } from "./chart/archive.ts";
import { readChartFiles } from "./chart/read.ts";

/** The files of the chart at `location`. A bundle finds them by `id`. */
export function chartFilesFor(_id: string, location: URL): ChartFiles {
  return readChartFiles(fileURLToPath(location));
}

/** The path of the pinned Helm, which is installed into the tool cache on first use. */
export async function installHelm(onProgress: (text: string) => void): Promise<string> {
  const [{ condaFolder }, { HELM }] = await Promise.all([
    import("../local/tools/conda.ts"),
    import("../local/tools/pinned.ts"),
  ]);
  return join(await condaFolder(HELM, { onProgress }), "bin/helm");
}
