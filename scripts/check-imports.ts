import { readdirSync, readFileSync } from "node:fs";
import { importProblems } from "./import-rules.ts";

function sourcesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return ["node_modules", "dist"].includes(entry.name) ? [] : sourcesIn(path);
    return path.endsWith(".ts") ? [path] : [];
  });
}

const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, unknown> };
const entryPoints: string[] = Object.keys(exports).map((subpath) => subpath.replace(".", "trimtab"));
const problems: string[] = ["src", "operators", "examples"]
  .flatMap(sourcesIn)
  .flatMap((path) => importProblems(path, readFileSync(path, "utf8"), entryPoints));

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
