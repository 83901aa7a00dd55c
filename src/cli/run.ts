import type { Command } from "commander";
import { FLAGS } from "../operator/flags.ts";
import { parseSettings, type Settings } from "../operator/settings.ts";
import { messageOf } from "../runtime/errors.ts";
import { servesWebhooks } from "../webhook/site.ts";
import { entryArgument } from "./arguments.ts";
import { isSimulated } from "./simulated-cluster.ts";

export function registerRun(program: Command): void {
  const command = program
    .command("run")
    .description("Run an operator against the current kubeconfig or the pod's account")
    .addArgument(entryArgument());
  // The operator reads its own flags, as its bundle does. They are declared here for the help and the suggestions.
  const argv: string[] = [];
  for (const { name, value, description } of FLAGS) {
    command.option(value ? `--${name} <${value}>` : `--${name}`, description);
    command.on(`option:${name}`, (given: string) => argv.push(value ? `--${name}=${given}` : `--${name}`));
  }
  command.action(async (entry: string): Promise<void> => {
    let settings: Settings;
    try {
      settings = parseSettings(argv);
    } catch (error) {
      return command.error(`error: ${messageOf(error)}`);
    }
    const { loadEntry, releaseCompiler } = await import("../toolchain/bundle/load-entry.ts");
    const { runOperator } = await import("../operator/main.ts");
    const operator = await loadEntry(entry);
    await releaseCompiler();
    if (servesWebhooks(operator) && !settings.webhookCertDir && (await isSimulated(settings.kubeconfig))) {
      argv.push("--register-webhooks");
    }
    // A timer or socket that the operator's own code left open must not keep a stopped operator alive.
    process.exit(await runOperator(operator, argv));
  });
}
