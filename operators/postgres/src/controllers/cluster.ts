import { defineController, formatSelector, TerminalError } from "trimtab";
import {
  ConfigMap,
  Deployment,
  Lease,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Role,
  RoleBinding,
  Secret,
  Service,
  ServiceAccount,
  StatefulSet,
} from "trimtab/kinds";
import { CLUSTER_LABEL, ordinalOf } from "../api/names.ts";
import { type Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { majorOf } from "../api/versions.ts";
import { type ClusterRecord, namedMembers } from "../protocol/record.ts";
import { revisionOf } from "../protocol/report.ts";
import { applyAccess } from "./access.ts";
import { assess } from "./assess.ts";
import { tendClaims } from "./claims.ts";
import { deleteData } from "./deletion.ts";
import { selectorFor } from "./labels.ts";
import { readSeats } from "./members.ts";
import { configMapFor, planFor } from "./plan.ts";
import { applyPooler } from "./pooler.ts";
import { ensureRecord } from "./record.ts";
import { applySecrets } from "./secrets.ts";
import { applyServices } from "./services.ts";
import { growClaims } from "./storage.ts";
import { applyWorkload, budgetFor } from "./workload.ts";

/** A pod that cannot be made, placed or started. That is usual for a moment, and after that it needs the owner. */
const PODLESS: readonly string[] = ["PodMissing", "ClaimUnbound", "Unschedulable", "PodFailing"];
const PATIENCE_MS: number = 180_000;

export const postgresClusters = defineController(PostgresCluster, {
  owns: [
    StatefulSet,
    Deployment,
    Service,
    Secret,
    ConfigMap,
    Lease,
    ServiceAccount,
    Role,
    RoleBinding,
    PodDisruptionBudget,
  ],
  reads: [Secret],
  writes: [{ kind: Pod, selector: CLUSTER_LABEL }, PersistentVolumeClaim],

  async reconcile(cluster, ctx) {
    const { spec } = cluster;
    const agentImage = ownImage();
    const seats = await readSeats(cluster, ctx);
    const podsFor = (members: readonly string[]): number =>
      Math.max(spec.replicas, ...members.map((name) => ordinalOf(name) + 1));
    const running = podsFor(seats.filter(({ pod }) => pod).map(({ name }) => name));
    const { record, problem: noRecord } = await ensureRecord(cluster, seats, running, ctx);
    requireMajor(cluster, record, ctx.status);
    // A member stays until the primary has made sure that others hold its commits, and has taken it out of the record.
    const replicas = record ? podsFor(namedMembers(record)) : running;

    await tendClaims(cluster, seats, ctx);
    const growth = await growClaims(cluster, seats.slice(0, spec.replicas), ctx);
    if (growth.reached) ctx.status.storageSize = spec.storageSize;
    const plan = planFor(cluster, ctx.status.storageSize ?? spec.storageSize);
    const configMap = await ctx.apply(ConfigMap, configMapFor(cluster, plan));
    const secrets = await applySecrets(cluster, Boolean(record?.system ?? ctx.status.systemId), ctx);
    await applyAccess(cluster, Math.max(replicas, running), ctx);
    const standbyReady = seats.slice(0, spec.replicas).some(({ ready, report }) => ready && report?.data?.standby);
    await applyServices(cluster, record, standbyReady, ctx);
    if (spec.replicas > 1) await ctx.apply(PodDisruptionBudget, budgetFor(cluster));
    const statefulSet = await applyWorkload(cluster, { replicas, agentImage }, ctx);
    const pooling = await applyPooler(
      cluster,
      { image: agentImage, held: false, credentials: secrets.credentials },
      ctx,
    );

    const revision = revisionOf(configMap, secrets.internal);
    const { status, replace, ...verdict } = assess({ plan, revision, record, statefulSet, seats });
    Object.assign(ctx.status, status, { selector: formatSelector(selectorFor(cluster)) });
    if (replace?.seat.pod) {
      await ctx.delete(Pod, replace.seat.pod);
      ctx.event("Restarting", `Pod ${replace.seat.name} is replaced: ${replace.why}`);
    }

    ctx.requeueAt(secrets.renewal);
    const stalled = verdict.stalled ?? secrets.problem ?? growth.refused;
    if (stalled) throw new TerminalError(stalled.reason, stalled.message);
    const waiting = noRecord ?? verdict.waiting ?? growth.growing ?? pooling;
    const blocked = waiting && PODLESS.includes(waiting.reason) ? waiting : undefined;
    ctx.condition("PodsBlocked", blocked && { status: true, reason: blocked.reason });
    if (!waiting) return;
    if (blocked) {
      const since = cluster.status?.conditions?.find(({ type }) => type === "PodsBlocked")?.lastTransitionTime;
      const patienceEnds = new Date((since ? Date.parse(since) : ctx.now().getTime()) + PATIENCE_MS);
      if (ctx.now() >= patienceEnds) throw new TerminalError(blocked.reason, blocked.message);
      ctx.requeueAt(patienceEnds);
    }
    return ctx.wait(waiting.reason, waiting.message);
  },

  finalize: (cluster, ctx) => (cluster.spec.deletionPolicy === "Delete" ? deleteData(cluster, ctx) : undefined),
});

function ownImage(): string {
  const image = process.env.OPERATOR_IMAGE;
  if (image) return image;
  throw new TerminalError(
    "ImageUnknown",
    "Pods get their agent from the operator's image: set OPERATOR_IMAGE to its name",
  );
}

/** A new object may take up data of another major. Status records that major, which lets the spec be corrected. */
function requireMajor({ spec }: Cluster, record: ClusterRecord | undefined, status: { major?: number }): void {
  const major = record?.system?.major;
  if (major === undefined || major === majorOf(spec.version)) return;
  status.major = major;
  throw new TerminalError("WrongMajor", `The retained data is PostgreSQL ${major}: set version to "${major}"`);
}
