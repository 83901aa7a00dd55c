import { posix } from "node:path";

/** A file under src/ may import from its own layer and from those before it. */
const LAYERS: readonly string[] = [
  "runtime",
  "schema",
  "kinds",
  "client",
  "cache",
  "controller",
  "election",
  "webhook",
  "operator",
  "index.ts",
  "toolchain",
  "local",
  "helm",
  "verify",
  "testing",
  "dev",
  "cli",
];

const IMPORT: RegExp = /^(?:import|export)\s(?:[^;"]*?\bfrom )?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;
const FOR_TESTS: RegExp = /\.(test|test-d|fixture)\.ts$/;

/** What is wrong with the imports of one formatted file, whose `path` starts at the root of the project. */
export function importProblems(path: string, text: string, entryPoints: readonly string[]): string[] {
  // Examples are there to be copied, so even their tests keep to the public API.
  if (FOR_TESTS.test(path) && !path.startsWith("examples/")) return [];
  return [...text.matchAll(IMPORT)].flatMap((match) => {
    const specifier = match[1] ?? match[2] ?? "";
    const problem = problemWith(path, specifier, entryPoints);
    const line = text.slice(0, match.index).split("\n").length;
    return problem ? [`${path}:${line}: "${specifier}" ${problem}`] : [];
  });
}

function problemWith(path: string, specifier: string, entryPoints: readonly string[]): string | undefined {
  const [top, part = ""] = path.split("/");
  if (/^trimtab(\/|$)/.test(specifier)) {
    if (top === "src") return "is the built package: import the source by a relative path";
    return entryPoints.includes(specifier) ? undefined : "is not a public entry point";
  }
  if (!specifier.startsWith(".")) return undefined;
  const target = posix.join(posix.dirname(path), specifier);
  if (FOR_TESTS.test(target) && !FOR_TESTS.test(path)) return "is for tests only";
  const [targetTop, targetPart = ""] = target.split("/");
  if (top !== "src") {
    return targetTop === top && targetPart === part ? undefined : "leaves the workspace: import a public entry point";
  }
  if (targetTop !== "src") return "is outside src/";
  const unknown = [part, targetPart].find((layer) => !LAYERS.includes(layer));
  if (unknown !== undefined) return `involves src/${unknown}, which is in no layer: add it to scripts/import-rules.ts`;
  return LAYERS.indexOf(targetPart) > LAYERS.indexOf(part) ? `points down, from ${part} to ${targetPart}` : undefined;
}
