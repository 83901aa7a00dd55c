import type { Command } from "commander";

export function registerDev(program: Command): void {
  program.command("dev");
}
