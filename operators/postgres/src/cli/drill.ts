import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { DRILL_ANNOTATION } from "../api/names.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { type Changing, changeCommand } from "./arguments.ts";
import { changeCluster, requireAwake, requireBackups, withTarget } from "./target.ts";
import { report, type Terminal } from "./terminal.ts";
import { type Verdict, waitFor } from "./waiting.ts";

type Timing = Pick<NonNullable<NonNullable<Cluster["status"]>["drill"]>, "restoreSeconds" | "seconds">;

export function registerDrill(program: Command, terminal: Terminal): void {
  changeCommand(program, "drill", "Restore the archive into a scratch pod now, and check the result", "24h").action(
    (name: string, options: Changing, command: Command) =>
      withTarget(command, terminal, name, async (target) => {
        requireBackups(target);
        requireAwake(target);
        const id = randomUUID();
        await changeCluster(target, { annotations: { [DRILL_ANNOTATION]: id } });
        if (!options.wait) return report(terminal, options, { name, done: false }, ["A drill has been asked for."]);
        const afterwards = (): string => "The drill goes on, and status.drill will say how it has ended.";
        const timing = await waitFor(target, {
          timeout: options.timeout,
          afterwards,
          judge: (cluster) => judge(cluster, id),
        });
        const line = `The drill has passed. The restore took ${timing.restoreSeconds} s, and all of it ${timing.seconds} s.`;
        report(terminal, options, { name, done: true, ...timing }, [line]);
      }),
  );
}

function judge({ metadata, status }: Cluster, id: string): Verdict<Timing> {
  const { request, running, failure, restoreSeconds, seconds } = status?.drill ?? {};
  if (request !== id) {
    if (metadata.annotations?.[DRILL_ANNOTATION] !== id) throw new Error("Somebody else has asked for another drill.");
    return { waiting: status?.backup?.lastBackup ? "The drill has not begun" : "There is no backup to restore yet" };
  }
  if (running) return { waiting: `Job ${metadata.name}-drill runs. Its log says how far it is` };
  if (failure) throw new Error(`The drill has failed: ${failure}`);
  return { done: { restoreSeconds, seconds } };
}
