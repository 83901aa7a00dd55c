import type { Command } from "commander";
import { type Changing, changeCommand, checkMember } from "./arguments.ts";
import { requestPrimary } from "./request.ts";
import { withTarget } from "./target.ts";
import type { Terminal } from "./terminal.ts";

export function registerSwitchover(program: Command, terminal: Terminal): void {
  changeCommand(program, "switchover", "Make a standby the primary, with no loss", "5m")
    .argument("[pod]", "the standby; the operator chooses unless given")
    .action((name: string, member: string | undefined, options: Changing, command: Command) => {
      checkMember(command, name, member);
      return withTarget(command, terminal, name, (target) =>
        requestPrimary(target, { action: "switchover", member }, options),
      );
    });
}
