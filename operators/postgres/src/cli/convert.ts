import { type Command, InvalidArgumentError } from "commander";
import { jsonOption } from "./arguments.ts";
import { convert, type Renaming } from "./convert/conversion.ts";
import { readManifests, STANDARD_INPUT } from "./convert/input.ts";
import { manifestLines, reportLines } from "./convert/output.ts";
import { asText, type Reporting, report, type Terminal } from "./terminal.ts";

export function registerConvert(program: Command, terminal: Terminal): void {
  program
    .command("convert")
    .description("Turn Zalando and CloudNativePG manifests into PostgresClusters, and list what they lack")
    .argument("[files...]", `YAML or JSON. With none, or with ${STANDARD_INPUT}, standard input is read`)
    .option("--suffix <text>", "add this to each name, so that the result can run beside the original", parseSuffix)
    .addOption(jsonOption())
    .action(async (files: string[], _: unknown, command: Command) => {
      if (files.length === 0 && process.stdin.isTTY) command.error("error: Name a file, or pipe manifests in.");
      const options = command.optsWithGlobals<Renaming & Reporting>();
      const manifests = await readManifests(files.length > 0 ? [...new Set(files)] : [STANDARD_INPUT], terminal.signal);
      const conversion = convert(manifests, options);
      if (conversion.clusters.length === 0) {
        const wanted = "no postgresql of acid.zalan.do/v1 and no Cluster of postgresql.cnpg.io/v1";
        const [first] = manifests;
        throw new Error(
          `The input has ${wanted}. It ${first ? `starts with a ${first.kind} of ${first.apiVersion}` : "is empty"}.`,
        );
      }
      report(terminal, options, conversion, manifestLines(conversion));
      if (!options.json) terminal.err(asText(reportLines(conversion)));
    });
}

function parseSuffix(text: string): string {
  if (/^[-a-z0-9]*[a-z0-9]$/.test(text)) return text;
  throw new InvalidArgumentError("Write lower-case letters, digits and dashes, such as --suffix=-new.");
}
