import { type Command, InvalidArgumentError } from "commander";
import { entryArgument, parseFolder, parseNamespace } from "./arguments.ts";
import { report, warn } from "./output.ts";

interface Options {
  readonly out: string;
  readonly image?: string;
  readonly namespace?: string;
  readonly watchNamespace?: string[];
  readonly check?: boolean;
  readonly json?: boolean;
}

export function registerGenerate(program: Command): void {
  program
    .command("generate")
    .description("Write an operator's CRDs, RBAC and Deployment")
    .addArgument(entryArgument())
    .requiredOption("--out <folder>", "where to write them", parseFolder)
    .option("--image <image>", "the operator's image (default: the one in defineOperator)", parseImage)
    .option("--namespace <name>", "where the operator runs (default: NAME-system)", parseNamespace)
    .option("--watch-namespace <names>", "confine it and its RBAC to these, separated by commas", addNamespaces)
    .option("--check", "write nothing, and exit 1 if the folder is out of date")
    .option("--json", "print the result as JSON")
    .action(generate);
}

async function generate(entry: string, options: Options): Promise<void> {
  const { loadEntry } = await import("../toolchain/bundle/load-entry.ts");
  const { installationFor } = await import("../toolchain/manifests/generate.ts");
  const { changesTo, writeOutput } = await import("../toolchain/output-folder.ts");
  const { out, check } = options;
  const output = installationFor(await loadEntry(entry), { ...options, watchNamespaces: options.watchNamespace });
  const changes = await (check ? changesTo : writeOutput)(out, output);
  output.warnings.forEach(warn);

  const lines = changes.map(({ path, change }) => `${check ? "would be " : ""}${change}: ${path}`);
  if (changes.length === 0) lines.push(`${out} is up to date.`);
  else if (check) lines.push(`${out} is out of date. Run the same command without --check.`);
  else lines.push(`Install with: kubectl apply --server-side -k ${out}`);
  report(options, { out, files: [...output.files.keys()], changes, warnings: output.warnings }, lines.join("\n"));
  if (check && changes.length > 0) process.exitCode = 1;
}

function parseImage(text: string): string {
  if (/^[\w[][\w.:/@[\]-]*$/.test(text)) return text;
  throw new InvalidArgumentError("An image looks like example.com/team/operator:1.0.");
}

function addNamespaces(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map(parseNamespace)];
}
