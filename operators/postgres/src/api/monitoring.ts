import { boundedMap, duration, listMap, listSet, withRules, z } from "trimtab";
import { ALERT_NAMES } from "../insight/alerts.ts";
import { QUERY_NAME, QUERY_PLACES, QUERY_TYPES } from "../protocol/queries.ts";
import { APP } from "./names.ts";

const query = z.object({
  name: z
    .string()
    .max(63)
    .regex(QUERY_NAME, 'write lower-case letters, digits and underscores, such as "open_orders"')
    .describe("The metric is pgc_custom_NAME."),
  sql: z
    .string()
    .min(1)
    .max(4096)
    .describe("One SELECT. Its column value is the sample, and its other columns are labels. At most 200 rows."),
  database: z.string().min(1).max(63).default(APP).describe("Where it runs."),
  help: z.string().max(200).optional().describe("What the metric means."),
  type: z.enum(QUERY_TYPES).default("Gauge").describe("A Counter only rises."),
  runOn: z.enum(QUERY_PLACES).default("Primary").describe("The members that run it."),
  timeoutSeconds: z.int().min(1).max(5).default(2).describe("How long it may take."),
});

const labels = withRules(
  boundedMap(
    z.string(),
    z
      .string()
      .max(63)
      .regex(/^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$/, "write letters, digits, and inner -, _ and ."),
    16,
  ),
  {
    rule: "self.all(name, name.matches('^([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))",
    message: 'write each key as a label\'s name, such as "release" or "example.com/team"',
  },
);

export const monitoringSpec = z.object({
  queries: listMap(query, "name")
    .max(16)
    .optional()
    .describe("Your own metrics. They run at each scrape, read-only, as role trimtab_metrics."),
  podMonitor: z.boolean().default(true).describe("Keeps a PodMonitor, where that kind exists."),
  prometheusRule: z.boolean().default(true).describe("Keeps a PrometheusRule with the alerts, where that kind exists."),
  labels: labels.optional().describe("Put on those two objects, for a Prometheus that selects them by label."),
  withoutAlerts: listSet(z.enum(ALERT_NAMES)).max(ALERT_NAMES.length).optional().describe("Alerts to leave out."),
  maxBackupAge: duration().default("26h").describe("The age of the newest backup above which an alert fires."),
  maxDrillAge: duration().default("8d").describe("The time without a passed drill above which an alert fires."),
});
