// The Prometheus Operator's kinds, with only the fields that are written here.
import { defineKind, z } from "trimtab";

const place = { group: "monitoring.coreos.com", version: "v1", status: false } as const;
const texts = z.record(z.string(), z.string());

const endpoint = z.object({
  port: z.string(),
  interval: z.string(),
  scrapeTimeout: z.string(),
  relabelings: z.array(z.object({ action: z.string(), sourceLabels: z.array(z.string()), targetLabel: z.string() })),
});

export const PodMonitor = defineKind({
  ...place,
  kind: "PodMonitor",
  spec: z.object({ selector: z.object({ matchLabels: texts }), podMetricsEndpoints: z.array(endpoint) }),
});

const rule = z.object({ alert: z.string(), expr: z.string(), for: z.string(), labels: texts, annotations: texts });

export const PrometheusRule = defineKind({
  ...place,
  kind: "PrometheusRule",
  spec: z.object({ groups: z.array(z.object({ name: z.string(), rules: z.array(rule) })) }),
});
