import type { Command } from "commander";
import { type Changing, changeCommand, checkMember } from "./arguments.ts";
import { chooseFurthest } from "./positions.ts";
import { requestPrimary, termForRequest } from "./request.ts";
import { withTarget } from "./target.ts";
import type { Terminal } from "./terminal.ts";

const WARNING: string = `error: promote needs --accept-data-loss.
It is for a cluster that has no primary because the members that an election needs are gone for good.
Acknowledged commits that the promoted member lacks are lost, even if those members come back.
If they can be brought back, do that instead. To move a working primary, use switchover.`;

export function registerPromote(program: Command, terminal: Terminal): void {
  changeCommand(program, "promote", "Force a primary on a cluster that cannot elect one. Commits may be lost", "10m")
    .argument("[pod]", "the member; the reachable one with the furthest WAL unless given")
    .option("--accept-data-loss", "required: give up the commits that this member lacks")
    .action(
      (name: string, pod: string | undefined, options: Changing & { acceptDataLoss?: boolean }, command: Command) => {
        checkMember(command, name, pod);
        if (!options.acceptDataLoss) command.error(WARNING);
        return withTarget(command, terminal, name, async (target) => {
          // What rules a request out is said before any pod is asked.
          termForRequest(target);
          const member = pod ?? (await chooseFurthest(target));
          await requestPrimary(target, { action: "promote-accepting-data-loss", member }, options);
        });
      },
    );
}
