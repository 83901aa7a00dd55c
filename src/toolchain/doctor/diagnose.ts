import type { Examination, Vitals } from "./facts/examination.ts";
import type { Workload } from "./facts/workload.ts";
import type { Finding } from "./finding.ts";
import { broadRbac } from "./findings/broad-rbac.ts";
import { missingRbac } from "./findings/missing-rbac.ts";
import { noOperator } from "./findings/no-operator.ts";
import { operatorDown } from "./findings/operator-down.ts";
import { pending } from "./findings/pending.ts";
import { stuckDeletions } from "./findings/stuck-deletion.ts";
import { thrashing } from "./findings/thrashing.ts";
import { webhooksDown } from "./findings/webhook-down.ts";
import type { Need } from "./needs.ts";
import type { Root } from "./root.ts";
import { surelyWaits, type Waiter } from "./waiting.ts";

/** Every finding, errors first. One that follows from another names it in `causedBy`. */
export function diagnose(seen: Examination, waiters: readonly Waiter[], needs: readonly Need[]): Finding[] {
  const refusals = missingRbac(seen, needs);
  const outages = new Map<Workload, Finding>();
  for (const operator of seen.operators) {
    const isAwaited = waiters.some((waiter) => surelyWaits(waiter) && waiter.watchers.includes(operator));
    const refusal = refusals.find((each) => each.operator === operator && each.stopsStart);
    const finding = operatorDown(operator, seen, isAwaited, refusal?.finding.id);
    if (finding) outages.set(operator.workload, finding);
  }
  const isDown = ({ workload }: Vitals): boolean => outages.get(workload)?.severity === "error";
  const downs = [...outages].map(
    ([workload, finding]): Root => ({
      finding,
      blocks: ({ watchers }) => watchers.some((each) => each.workload === workload) && watchers.every(isDown),
    }),
  );
  const roots = [...noOperator(seen, waiters), ...downs, ...refusals, ...webhooksDown(seen, outages)];
  const findings = [
    ...roots.map(({ finding }) => finding),
    ...thrashing(seen),
    ...pending(seen, waiters, roots),
    ...stuckDeletions(seen, waiters, roots),
    ...broadRbac(seen.operators),
  ];
  return findings.sort((a, b) => Number(a.severity === "warning") - Number(b.severity === "warning"));
}
