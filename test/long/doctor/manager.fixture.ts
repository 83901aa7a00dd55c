// The foreign operator as the program of a pod.
import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { PASSWORD, serveWebhooks, startForeign } from "../../../src/toolchain/doctor/foreign-operator.fixture.ts";

const read = (path) => readFileSync(path, "utf8");
const account = (file) => read(`/var/run/secrets/kubernetes.io/serviceaccount/${file}`);
const { GROUP: group, BROKEN, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;

if (BROKEN) throw new Error(`cannot log in with ${PASSWORD}`);
if (existsSync("/tls")) await serveWebhooks({ cert: read("/tls/tls.crt"), key: read("/tls/tls.key") }, 9443, "0.0.0.0");
startForeign({
  server: `https://${host}:${port}`,
  ca: account("ca.crt"),
  token: account("token"),
  group,
  lease: { namespace: account("namespace"), holder: hostname() },
  log: console.error,
  onFatal: () => process.exit(1),
});
