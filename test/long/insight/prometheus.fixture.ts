import { until } from "trimtab/testing";
import type { Database } from "../../../operators/postgres/src/database.fixture.ts";
import { PROMETHEUS_PACKAGES } from "./promtool.fixture.ts";

const IMAGE = "localhost/prometheus:test";
const OBJECT = "db-postgres";
const metadata = { name: "prometheus" };
const labels = { app: "prometheus" };

/** What the Prometheus Operator makes of these fields of a PodMonitor, with scrapes closer together. */
function scrapeConfigFor({ metadata, spec }) {
  const [{ port, relabelings }] = spec.podMetricsEndpoints;
  const keep = (label, regex) => ({ action: "keep", source_labels: [`__meta_kubernetes_pod_${label}`], regex });
  const copy = (label, to) => ({ source_labels: [`__meta_kubernetes_${label}`], target_label: to });
  return {
    job_name: `${metadata.namespace}/${metadata.name}`,
    kubernetes_sd_configs: [{ role: "pod", namespaces: { names: [metadata.namespace] } }],
    relabel_configs: [
      ...Object.entries(spec.selector.matchLabels).map(([name, value]) =>
        keep(`label_${name.replace(/\W/g, "_")}`, value),
      ),
      keep("container_port_name", port),
      copy("namespace", "namespace"),
      copy("pod_name", "pod"),
      ...relabelings.map((it) => ({ action: it.action, source_labels: it.sourceLabels, target_label: it.targetLabel })),
    ],
  };
}

function manifests(namespace: string) {
  const rbac = "rbac.authorization.k8s.io";
  const container = {
    name: "prometheus",
    image: IMAGE,
    command: [
      "prometheus",
      "--config.file=/settings/config.json",
      "--storage.tsdb.path=/data",
      "--web.enable-lifecycle",
    ],
    volumeMounts: ["settings", "data"].map((name) => ({ name, mountPath: `/${name}` })),
    securityContext: {
      ...{ runAsNonRoot: true, runAsUser: 1000, allowPrivilegeEscalation: false },
      ...{ capabilities: { drop: ["ALL"] }, seccompProfile: { type: "RuntimeDefault" } },
    },
  };
  const volumes = [
    { name: "settings", configMap: metadata },
    { name: "data", emptyDir: {} },
  ];
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    {
      apiVersion: `${rbac}/v1`,
      kind: "Role",
      metadata,
      rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"] }],
    },
    {
      ...{ apiVersion: `${rbac}/v1`, kind: "RoleBinding", metadata },
      roleRef: { apiGroup: rbac, kind: "Role", ...metadata },
      subjects: [{ kind: "ServiceAccount", namespace, ...metadata }],
    },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: labels, ports: [{ port: 9090 }] } },
    {
      ...{ apiVersion: "v1", kind: "Pod", metadata: { ...metadata, labels } },
      spec: { serviceAccountName: metadata.name, containers: [container], volumes },
    },
  ];
}

/** A Prometheus in the database's namespace, set up from the PodMonitor and the PrometheusRule that the operator made. */
export class Prometheus {
  readonly #db: Database;
  #forward: { port: number; close(): Promise<void> };

  constructor(db: Database) {
    this.#db = db;
  }

  async start() {
    const { cluster, namespace } = this.#db.shell;
    await cluster.loadImage(IMAGE, { from: "node:24", packages: PROMETHEUS_PACKAGES });
    await this.#configure();
    await this.#apply({ apiVersion: "v1", kind: "List", items: manifests(namespace) });
    this.#forward = await cluster.forward({ namespace, service: metadata.name });
    await this.until("Prometheus answers", () => this.query("1"));
  }

  stop() {
    return this.#forward?.close();
  }

  /** Takes in the objects as they are now. */
  async reload() {
    const expected = await this.#configure();
    await this.until("the settings have reached the pod", async () => {
      return (await this.#db.shell.kubectl("exec", metadata.name, "--", "cat", "/settings/rules.json")) === expected;
    });
    const response = await fetch(`http://127.0.0.1:${this.#forward.port}/-/reload`, { method: "POST" });
    if (!response.ok) throw new Error(await response.text());
  }

  async ask(path: string, parameters = {}) {
    const url = `http://127.0.0.1:${this.#forward.port}/api/v1/${path}?${new URLSearchParams(parameters)}`;
    const { error, data } = await (await fetch(url, { signal: AbortSignal.timeout(10_000) })).json();
    if (error) throw new Error(`${JSON.stringify(parameters)}: ${error}`);
    return data;
  }

  /** Each sample's labels, with its `value`. */
  async query(query: string) {
    const { result } = await this.ask("query", { query });
    return result.map(({ metric, value }) => ({ ...metric, value: Number(value?.[1]) }));
  }

  /** The summaries of the alerts that fire, by name. */
  async firing(): Promise<Record<string, string>> {
    const alerts = (await this.ask("alerts")).alerts.filter(({ state }) => state === "firing");
    return Object.fromEntries(alerts.map(({ labels, annotations }) => [labels.alertname, annotations.summary]));
  }

  until<T>(what: string, probe: () => T | Promise<T>) {
    const explain = async () => {
      const logs = await this.#db.shell.tryKubectl(["logs", metadata.name, "--tail=10"]);
      const targets = await this.ask("targets").then(
        ({ activeTargets }) => activeTargets.map((it) => `${it.labels.pod} ${it.health} ${it.lastError}`),
        String,
      );
      return `${logs.stdout}${logs.stderr}${targets}\n${await this.#db.shell.kubectl("get", "pods")}`;
    };
    return until(what, probe, { timeoutMs: 90_000, explain });
  }

  /** The expressions stay as they are. Only the waits are cut short, which the tests of the rules cover. */
  async #configure() {
    const [monitor, rule] = [
      await this.#db.get(`podmonitor/${OBJECT}`),
      await this.#db.get(`prometheusrule/${OBJECT}`),
    ];
    const groups = rule.spec.groups.map((group) => ({
      ...group,
      rules: group.rules.map((it) => ({ ...it, for: "4s" })),
    }));
    const global = { scrape_interval: "2s", evaluation_interval: "1s" };
    const config = { global, rule_files: ["rules.json"], scrape_configs: [scrapeConfigFor(monitor)] };
    const data = { "config.json": JSON.stringify(config), "rules.json": JSON.stringify({ groups }) };
    await this.#apply({ apiVersion: "v1", kind: "ConfigMap", metadata, data });
    return data["rules.json"];
  }

  async #apply(object: object) {
    const { code, stderr } = await this.#db.shell.tryKubectl(["apply", "--filename=-"], JSON.stringify(object));
    if (code !== 0) throw new Error(stderr);
  }
}
