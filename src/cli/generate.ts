import { type Command, InvalidArgumentError } from "commander";
import { namespacesIn } from "../operator/settings.ts";
import { messageOf } from "../runtime/errors.ts";
import { formatSelector } from "../schema/selector.ts";
import { entryArgument, parseFolder, parseNamespace } from "./arguments.ts";
import { report, warn } from "./output.ts";

interface Options {
  readonly out: string;
  readonly image?: string;
  readonly namespace?: string;
  readonly watchNamespace?: string[];
  readonly watchNamespaceSelector?: string;
  readonly watchSelector?: string;
  readonly replicas?: number;
  readonly certManager?: boolean;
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
    .option(
      "--watch-namespace <names>",
      "confine it and its RBAC to these, separated by commas (default: *)",
      addNamespaces,
    )
    .option("--watch-namespace-selector <selector>", "watch the namespaces that have these labels", parseLabels)
    .option("--watch-selector <selector>", "reconcile only the objects that have these labels", parseLabels)
    .option("--replicas <count>", "how many pods, of which one leads (default: 1, or 2 with webhooks)", parseReplicas)
    .option("--cert-manager", "have cert-manager issue the certificate of its webhooks")
    .option("--check", "write nothing, and exit 1 if the folder is out of date")
    .option("--json", "print the result as JSON")
    .action(generate);
}

async function generate(entry: string, options: Options, command: Command): Promise<void> {
  const watchNamespaces = namespacesIn(options.watchNamespace ?? []);
  if (watchNamespaces && options.watchNamespaceSelector !== undefined) {
    command.error("error: give either --watch-namespace or --watch-namespace-selector, not both");
  }
  const { loadEntry } = await import("../toolchain/bundle/load-entry.ts");
  const { installationFor } = await import("../toolchain/manifests/generate.ts");
  const { changesTo, writeOutput } = await import("../toolchain/output-folder.ts");
  const { out, check } = options;
  const output = installationFor(await loadEntry(entry), { ...options, watchNamespaces });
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
  const all = [...earlier, text];
  asArgument(() => namespacesIn(all));
  return all;
}

function parseLabels(text: string): string {
  const selector = asArgument(() => formatSelector(text));
  if (selector) return selector;
  throw new InvalidArgumentError("A selector looks like team=shop,tier!=test.");
}

function parseReplicas(text: string): number {
  if (/^[1-9]\d?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 99.");
}

function asArgument<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}
