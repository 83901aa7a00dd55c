import { createRequire } from "node:module";
import { Command } from "commander";
import { registerCluster } from "./cluster.ts";

/** Every command is registered on every start, so each loads its heavy modules inside its action. */
export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  // Commands inherit these settings when they are added, so they come first.
  const program = new Command("trimtab")
    .description("Write, run and ship Kubernetes operators in TypeScript.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  registerCluster(program);
  return program;
}
