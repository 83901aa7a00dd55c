const labels = { app: "sample" };
const containers = [{ name: "main", image: "nginx:1.29" }];
const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
const job = { template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "busybox:1.37" }] } } };
const port = { port: 80 };

/** A small valid object, less its metadata, for the built-in kinds that operators most often work on. */
export const BUILT_IN_SAMPLES: ReadonlyMap<string, object> = new Map<string, object>([
  ["v1/ConfigMap", { data: { message: "Hello" } }],
  ["v1/Namespace", {}],
  [
    "v1/PersistentVolumeClaim",
    { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } },
  ],
  ["v1/Pod", { spec: { containers } }],
  ["v1/Secret", { type: "Opaque" }],
  ["v1/Service", { spec: { selector: labels, ports: [port] } }],
  ["v1/ServiceAccount", {}],
  ["apps/v1/DaemonSet", { spec: workload }],
  ["apps/v1/Deployment", { spec: workload }],
  ["apps/v1/StatefulSet", { spec: workload }],
  ["batch/v1/CronJob", { spec: { schedule: "0 3 * * *", jobTemplate: { spec: job } } }],
  ["batch/v1/Job", { spec: job }],
  ["networking.k8s.io/v1/Ingress", { spec: { defaultBackend: { service: { name: "sample", port: { number: 80 } } } } }],
  ["networking.k8s.io/v1/NetworkPolicy", { spec: { podSelector: { matchLabels: labels } } }],
]);
