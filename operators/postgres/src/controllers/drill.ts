import { type Context, type Live, messageOf } from "trimtab";
import { Job, Lease, Pod } from "trimtab/kinds";
import { childNames, DRILL_ANNOTATION, DRILLS_ANNOTATION } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { majorOf } from "../api/versions.ts";
import type { Parameters } from "../config/postgresql-conf.ts";
import { type DrillOutcome, type DrillSummary, parseOutcome } from "../protocol/drill.ts";
import type { Problem } from "../protocol/report.ts";
import { parseSchedule } from "./cron.ts";
import { drillJobFor } from "./drill-job.ts";

type Ctx = Context<typeof PostgresCluster, { owns: [typeof Job, typeof Lease] }>;

interface Inputs {
  readonly agentImage: string;
  readonly parameters: Parameters;
}

/** Starts a drill when one is due or asked for, and notes how it has ended. */
export async function tendDrill(
  cluster: Cluster,
  { agentImage, parameters }: Inputs,
  ctx: Ctx,
): Promise<Problem | undefined> {
  const { backup: spec, version, hibernate } = cluster.spec;
  const name = childNames(cluster.metadata.name).drill;
  const request = cluster.metadata.annotations?.[DRILL_ANNOTATION];
  const job = await ctx.get(Job, name);
  if (!spec || (!spec.drill && request === undefined)) ctx.status.drill = undefined;
  else ctx.status.drill ??= {};
  const status = ctx.status.drill;

  const outcome =
    job && status?.running === job.metadata.annotations?.[DRILL_ANNOTATION] ? await outcomeOf(job, ctx) : undefined;
  if (status && outcome) {
    const { failure, restoreSeconds, seconds } = outcome;
    const now = ctx.now().toISOString();
    Object.assign(
      status,
      { running: undefined, lastFinished: now, failure },
      !failure && { lastPassed: now, restoreSeconds, seconds },
    );
    await ctx.saveStatus();
    if (failure) ctx.event("DrillFailed", failure, { type: "Warning" });
    else
      ctx.event(
        "DrillPassed",
        `The archive was restored in ${restoreSeconds} s, and had been checked after ${seconds} s`,
      );
  }
  // Its volume is as large as a server's, and goes only with its pod.
  if (job && !job.metadata.deletionTimestamp && status?.running !== job.metadata.annotations?.[DRILL_ANNOTATION]) {
    await ctx.delete(Job, job, { propagationPolicy: "Foreground" });
  }
  await publish(cluster, ctx);
  if (!spec || !status) return undefined;

  const next =
    spec.drill && (await parseSchedule("spec.backup.drill", spec.drill.schedule, spec.timeZone).catch(messageOf));
  const now = ctx.now();
  status.scheduledUntil ??= now.toISOString();
  const due = typeof next === "function" && next(new Date(status.scheduledUntil)) <= now;
  if (typeof next === "function") ctx.requeueAt(next(now));
  const { archive, lastBackup } = ctx.status.backup ?? {};
  // During an upgrade the image no longer has the archive's major.
  const able = archive !== undefined && lastBackup !== undefined && !hibernate && ctx.status.major === majorOf(version);
  if (able && !job) {
    if (!status.running && (due || (request !== undefined && request !== status.request))) {
      Object.assign(status, { running: now.toISOString(), scheduledUntil: now.toISOString(), request });
      await ctx.saveStatus();
    }
    const { running } = status;
    const { query, database = "app" } = spec.drill ?? {};
    const task = { format: 1, archive, processes: spec.processes, parameters, query, database } as const;
    if (running) await ctx.ensure(Job, name, () => drillJobFor(cluster, agentImage, running, task));
  }
  return typeof next === "string" ? { reason: "ScheduleInvalid", message: next } : undefined;
}

/** Nothing while the Job runs. */
async function outcomeOf({ metadata, status }: Live<typeof Job>, ctx: Ctx): Promise<DrillOutcome | undefined> {
  const end = status?.conditions?.find((each) => ["Complete", "Failed"].includes(each.type) && each.status === "True");
  if (!end) return undefined;
  const selector = { "batch.kubernetes.io/controller-uid": metadata.uid };
  const [pod] = (await ctx.client.list(Pod, { namespace: metadata.namespace, selector })).items;
  const { message = "", reason } = pod?.status?.containerStatuses?.[0]?.state?.terminated ?? {};
  try {
    return parseOutcome(message);
  } catch {
    return { format: 1, failure: `its pod has ended without a verdict: ${reason ?? end.reason}` };
  }
}

/** Sets the condition, and tells the agents, whose metrics have the drills. */
async function publish(cluster: Cluster, ctx: Ctx): Promise<void> {
  const { lastFinished, lastPassed, failure, seconds } = ctx.status.drill ?? {};
  const verdict = failure
    ? { status: false, reason: "DrillFailed", message: failure }
    : { status: true, reason: "DrillPassed" };
  ctx.condition("DrillPassed", lastFinished === undefined ? undefined : verdict);

  const summary: DrillSummary = { format: 1, failed: failure !== undefined, lastPassed, seconds };
  const text = lastFinished === undefined ? undefined : JSON.stringify(summary);
  const lease = await ctx.get(Lease, childNames(cluster.metadata.name).record);
  if (!lease || lease.metadata.annotations?.[DRILLS_ANNOTATION] === text) return;
  await ctx.patch(Lease, lease, { merge: { metadata: { annotations: { [DRILLS_ANNOTATION]: text ?? null } } } });
}
