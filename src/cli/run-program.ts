import { inspect } from "node:util";
import { type Command, CommanderError } from "commander";
import { messageOf } from "../runtime/errors.ts";

/**
 * Runs a command line and gives its exit code: 0 for success, 1 for a finding or failure, 2 for wrong usage.
 * An action fails by throwing, reports wrong usage with `command.error()`, and a finding by setting `process.exitCode`.
 */
export async function runProgram(program: Command, argv: readonly string[]): Promise<number> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code !== "EPIPE") throw error;
  });
  try {
    await program.parseAsync(argv, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    process.stderr.write(`error: ${process.env.TRIMTAB_DEBUG ? inspect(error) : messageOf(error)}\n`);
    return 1;
  }
}
