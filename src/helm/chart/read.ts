import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ChartFiles, LARGEST_CHART_MIB, tooLarge, unpack } from "./archive.ts";
import { ignoredBy } from "./ignore.ts";

const MOST_FILES: number = 10_000;

/** The files of the chart in a folder or a `.tgz`, sorted by path, without those that its `.helmignore` names. */
export function readChartFiles(path: string): ChartFiles {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error(`There is no chart at ${path}. Name a folder or a .tgz, such as "helm pull" gives.`);
  const noChart = new Error(`${path} is not a Helm chart: it has no Chart.yaml.`);
  if (!found.isFile() && !existsSync(join(path, "Chart.yaml"))) throw noChart;
  if (found.size > LARGEST_CHART_MIB * 2 ** 20) throw tooLarge(path);
  const files = found.isFile() ? unpack(readFileSync(path), path) : filesUnder(path);
  if (!files.has("Chart.yaml")) throw noChart;
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function filesUnder(root: string): ChartFiles {
  const rules = join(root, ".helmignore");
  const isIgnored = ignoredBy(existsSync(rules) ? readFileSync(rules, "utf8") : "");
  const files = new Map<string, Buffer>();
  let bytes = 0;
  let seen = 0;
  const visit = (folder: string): void => {
    for (const name of readdirSync(join(root, folder))) {
      const path = folder ? `${folder}/${name}` : name;
      // Helm follows links too.
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      if (!stats || name === ".git" || (path !== ".helmignore" && isIgnored(path, stats.isDirectory()))) continue;
      if (++seen > MOST_FILES) throw new Error(`${root} has more than ${MOST_FILES} files. Is a .helmignore missing?`);
      if (stats.isDirectory()) visit(path);
      if (!stats.isFile()) continue;
      bytes += stats.size;
      if (bytes > LARGEST_CHART_MIB * 2 ** 20) throw tooLarge(root);
      files.set(path, readFileSync(join(root, path)));
    }
  };
  visit("");
  return files;
}
