import type { Command } from "commander";
import { isReady } from "trimtab";
import type { Cluster } from "../api/postgres-cluster.ts";
import { type Changing, changeCommand } from "./arguments.ts";
import { currentCondition, failIfStalled, hindrance } from "./conditions.ts";
import { changeCluster, withTarget } from "./target.ts";
import { report, type Terminal } from "./terminal.ts";
import { type Verdict, waitFor } from "./waiting.ts";

export function registerHibernate(program: Command, terminal: Terminal): void {
  changeCommand(program, "hibernate", "Stop every pod and keep the data, or start them again", "10m")
    .option("--wake", "start the pods again")
    .action((name: string, options: Changing & { readonly wake?: boolean }, command: Command) =>
      withTarget(command, terminal, name, async (target) => {
        const { wait, timeout, wake = false } = options;
        await changeCluster(target, { spec: { hibernate: !wake } });
        if (wait) {
          const afterwards = (): string => `spec.hibernate stays ${!wake}, and the operator goes on.`;
          await waitFor(target, { timeout, afterwards, judge: (cluster) => judge(cluster, !wake) });
        }
        const [done, begun] = wake ? ["is awake", "will wake"] : ["is hibernated", "will hibernate"];
        report(terminal, options, { name, hibernate: !wake, done: wait }, [`${name} ${wait ? done : begun}.`]);
      }),
    );
}

function judge(cluster: Cluster, hibernate: boolean): Verdict<true> {
  if (cluster.spec.hibernate !== hibernate) throw new Error("Somebody else has changed spec.hibernate back.");
  if (hibernate ? currentCondition(cluster, "Ready")?.reason === "Hibernated" : isReady(cluster)) return { done: true };
  failIfStalled(cluster);
  return { waiting: hindrance(cluster, "The operator is at work") };
}
