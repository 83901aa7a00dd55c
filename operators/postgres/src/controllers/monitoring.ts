import { type Context, durationMs, type Intent, messageOf } from "trimtab";
import { monitoringSpec } from "../api/monitoring.ts";
import { CLUSTER_LABEL } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { PodMonitor, PrometheusRule } from "../api/prometheus.ts";
import { alertsFor, TARGET_LABEL } from "../insight/alerts.ts";
import { labelsFor, selectorFor } from "./labels.ts";

export const MONITORING_KINDS = [
  { kind: PodMonitor, optional: true },
  { kind: PrometheusRule, optional: true },
] as const;

type Ctx = Context<typeof PostgresCluster, { owns: [typeof PodMonitor, typeof PrometheusRule] }>;
type Settings = NonNullable<Cluster["spec"]["monitoring"]>;

const DEFAULTS: Settings = monitoringSpec.parse({});

/** Keeps the objects for Prometheus, where their kinds exist. A refusal is a condition, and holds up nothing else. */
export async function applyMonitoring(cluster: Cluster, ctx: Ctx): Promise<void> {
  const { monitoring: settings = DEFAULTS, hibernate } = cluster.spec;
  const name = `${cluster.metadata.name}-postgres`;
  const metadata = { name, labels: { ...settings.labels, ...labelsFor(cluster) } };
  const failures: string[] = [];
  const keep = async (kind: typeof PodMonitor | typeof PrometheusRule, apply: false | (() => Promise<unknown>)) => {
    try {
      if (!(await ctx.installed(kind))) return;
      if (apply) return void (await apply());
      const unwanted = await ctx.get(kind, name);
      if (unwanted && !unwanted.metadata.deletionTimestamp) await ctx.delete(kind, unwanted);
    } catch (error) {
      ctx.signal.throwIfAborted();
      failures.push(messageOf(error));
    }
  };
  await keep(PodMonitor, settings.podMonitor && (() => ctx.apply(PodMonitor, { metadata, ...monitorFor(cluster) })));
  // A cluster that hibernates has no primary, and nobody should be woken for that.
  const alerts = settings.prometheusRule && !hibernate;
  await keep(PrometheusRule, alerts && (() => ctx.apply(PrometheusRule, { metadata, ...ruleFor(cluster, settings) })));

  const failing = failures.length > 0;
  ctx.condition(
    "MonitoringFailing",
    failing ? { status: true, reason: "Refused", message: failures.join(". ") } : undefined,
  );
  if (failing) ctx.requeueAfter("1m");
}

function monitorFor(cluster: Cluster): Intent<typeof PodMonitor> {
  const sourceLabels = [`__meta_kubernetes_pod_label_${CLUSTER_LABEL.replace(/\W/g, "_")}`];
  const relabelings = [{ action: "replace", sourceLabels, targetLabel: TARGET_LABEL }];
  // The time-out allows for as many queries as the spec does, each taking as long as it may.
  const endpoint = { port: "probes", interval: "30s", scrapeTimeout: "25s", relabelings };
  return { spec: { selector: { matchLabels: selectorFor(cluster) }, podMetricsEndpoints: [endpoint] } };
}

function ruleFor({ metadata, spec }: Cluster, settings: Settings): Intent<typeof PrometheusRule> {
  const { namespace, name, creationTimestamp } = metadata;
  const rules = alertsFor({
    namespace,
    name,
    createdAt: new Date(creationTimestamp),
    maxBackupAge: spec.backup && durationMs(settings.maxBackupAge) / 1000,
    maxDrillAge: spec.backup?.drill && durationMs(settings.maxDrillAge) / 1000,
  }).filter(({ alert }) => !settings.withoutAlerts?.includes(alert));
  return { spec: { groups: [{ name: "postgres", rules }] } };
}
