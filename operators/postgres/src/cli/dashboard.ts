import type { Command } from "commander";
import { dashboard } from "../insight/dashboard.ts";
import type { Terminal } from "./terminal.ts";

export function registerDashboard(program: Command, terminal: Terminal): void {
  program
    .command("dashboard")
    .description("Print the Grafana dashboard for PostgresClusters, as JSON")
    .action(() => terminal.out(`${JSON.stringify(dashboard(), undefined, 2)}\n`));
}
