import type { Command } from "commander";
import { isReady } from "trimtab";
import { memberNames, RESTART_ANNOTATION } from "../api/names.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { type Changing, changeCommand } from "./arguments.ts";
import { failIfStalled, hindrance } from "./conditions.ts";
import { changeCluster, podsOf, requireAwake, type Target, withTarget } from "./target.ts";
import { report, type Terminal } from "./terminal.ts";
import { type Verdict, waitFor } from "./waiting.ts";

export function registerRestart(program: Command, terminal: Terminal): void {
  changeCommand(program, "restart", "Replace the pods one at a time, standbys first", "30m").action(
    (name: string, options: Changing, command: Command) =>
      withTarget(command, terminal, name, async (target) => {
        const { wait, timeout } = options;
        requireAwake(target);
        const restartedAt = new Date(target.clock.now()).toISOString();
        await changeCluster(target, { annotations: { [RESTART_ANNOTATION]: restartedAt } });
        if (wait) {
          const afterwards = (): string => "The restart stands, and the operator goes on with it.";
          await waitFor(target, { timeout, afterwards, judge: (cluster, signal) => judge(target, cluster, signal) });
        }
        const line = `${name} ${wait ? "has been" : "will be"} restarted.`;
        report(terminal, options, { name, restartedAt, done: wait }, [line]);
      }),
  );
}

async function judge(target: Target, cluster: Cluster, signal: AbortSignal): Promise<Verdict<true>> {
  requireAwake({ ...target, cluster });
  // A later restart by somebody else serves as well.
  const wanted = cluster.metadata.annotations?.[RESTART_ANNOTATION];
  if (wanted === undefined) throw new Error(`Somebody else has removed the annotation ${RESTART_ANNOTATION}.`);
  const members = memberNames(target.name, cluster.spec.replicas);
  const renewed = (await podsOf(target, signal)).filter(
    (pod) =>
      members.includes(pod.metadata.name) && pod.metadata.annotations?.[RESTART_ANNOTATION] === wanted && isReady(pod),
  );
  if (renewed.length === members.length && isReady(cluster)) return { done: true };
  failIfStalled(cluster);
  const why = hindrance(cluster, "The operator has not begun yet");
  return { waiting: `${renewed.length} of ${members.length} pods are restarted. ${why}` };
}
