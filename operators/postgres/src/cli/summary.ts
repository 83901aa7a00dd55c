import type { Condition, Live } from "trimtab";
import type { Pod } from "trimtab/kinds";
import type { Cluster } from "../api/postgres-cluster.ts";
import { currentCondition, describeCondition, hindrance } from "./conditions.ts";
import { table } from "./terminal.ts";

type Member = NonNullable<NonNullable<Cluster["status"]>["members"]>[number] & { readonly node: string | undefined };

/** What `status --json` prints. A field that is not known yet is left out. */
export interface Summary {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly ready: boolean;
  /** Why it is not ready. */
  readonly reason: string | undefined;
  readonly primary: string | undefined;
  readonly term: number | undefined;
  readonly copies: number | undefined;
  readonly version: string | undefined;
  /** Those that are true, but for the two that `ready` and `reason` stand for. */
  readonly conditions: readonly Pick<Condition, "type" | "reason" | "message">[];
  readonly members: readonly Member[];
}

export function summarize(cluster: Cluster, pods: readonly Live<typeof Pod>[]): Summary {
  const { name, namespace } = cluster.metadata;
  const { primary, term, copies, version, conditions = [], members = [] } = cluster.status ?? {};
  const ready = currentCondition(cluster, "Ready")?.status === "True";
  const nodeOf = (member: string): string | undefined =>
    pods.find(({ metadata }) => metadata.name === member)?.spec?.nodeName;
  return {
    ...{ name, namespace, ready, reason: ready ? undefined : hindrance(cluster, ""), primary, term, copies, version },
    conditions: conditions
      .filter(({ type, status }) => status === "True" && type !== "Ready" && type !== "Reconciling")
      .map(({ type, reason, message }) => ({ type, reason, message })),
    members: members.map((member) => ({ ...member, node: nodeOf(member.name) })),
  };
}

export function renderSummary(summary: Summary): string[] {
  const { name, namespace, reason, primary, term, copies, version, conditions, members } = summary;
  const facts: (readonly [string, string | number | undefined])[] = [
    ["Cluster", `${namespace}/${name}`],
    ["Ready", reason === undefined ? "yes" : `no. ${reason}`],
    ...conditions.map(
      (each) => [each.type, describeCondition(each) === reason ? "yes" : describeCondition(each)] as const,
    ),
    ["Primary", primary ?? "none"],
    ["Term", term],
    ["Copies", copies === undefined ? undefined : `${copies} of each commit`],
    ["Version", version],
  ];
  const head = table(facts.flatMap(([label, value]) => (value === undefined ? [] : [[`${label}:`, String(value)]])));
  if (members.length === 0) return head;
  const columns = ["MEMBER", "ROLE", "STATE", "READY", "LAG", "NODE", "MESSAGE"];
  return [...head, "", ...table([columns, ...members.map(rowOf)])];
}

function rowOf({ name, role, synchronous, state, ready, lagMiB, node, message }: Member): string[] {
  const lag = lagMiB === undefined ? "-" : lagMiB === 0 ? "<16 MiB" : `${lagMiB}+ MiB`;
  const part = role === "Standby" && synchronous ? "Standby (sync)" : (role ?? "-");
  return [name, part, state, ready ? "yes" : "no", lag, node ?? "-", message ?? ""];
}
