import type { Command } from "commander";
import { hasReason } from "trimtab/client";
import { clusterCommand, jsonOption } from "./arguments.ts";
import { renderSummary, summarize } from "./summary.ts";
import { podsOf, withTarget } from "./target.ts";
import { type Reporting, report, type Terminal } from "./terminal.ts";

export function registerStatus(program: Command, terminal: Terminal): void {
  clusterCommand(program, "status", "Show a cluster and each of its members")
    .addOption(jsonOption())
    .action((name: string, options: Reporting, command: Command) =>
      withTarget(command, terminal, name, async (target) => {
        // Pods add only the nodes' names.
        const pods = await podsOf(target, terminal.signal).catch((error: unknown) => {
          if (hasReason(error, "Forbidden")) return [];
          throw error;
        });
        const summary = summarize(target.cluster, pods);
        report(terminal, options, summary, renderSummary(summary));
      }),
    );
}
