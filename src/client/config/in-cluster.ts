import { readFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import type { Clock } from "../../runtime/clock.ts";
import type { Logger } from "../../runtime/log.ts";
import { ConfigError } from "../errors.ts";
import type { Access, Environment } from "./access.ts";
import { Credentials } from "./credentials.ts";
import { proxyFor } from "./proxy.ts";

export const ACCOUNT_DIR: string = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Access as the pod's service account, whose files the kubelet keeps in `dir`. */
export async function inClusterAccess(env: Environment, dir: string, clock: Clock, log: Logger): Promise<Access> {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "443" } = env;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  if (!URL.canParse(server)) {
    throw new ConfigError(
      `KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT give ${server}, which is not an address`,
    );
  }
  const url = new URL(server);
  const sources = {
    origin: "the pod's service account",
    ca: { file: join(dir, "ca.crt") },
    token: { file: join(dir, "token") },
  };
  const namespace = await readFile(join(dir, "namespace"), "utf8").catch(() => "");
  return {
    endpoint: { url, proxy: proxyFor(url, env), compression: true },
    credentials: new Credentials(sources, clock, log),
    namespace: namespace.trim() || env.POD_NAMESPACE || "default",
  };
}
