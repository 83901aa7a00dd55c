import { messageOf } from "trimtab";
import { PROBE_PORT } from "../api/names.ts";

const METRICS_HEADERS = { "content-type": "text/plain; version=0.0.4; charset=utf-8" } as const;

/**
 * Answers the kubelet, and Prometheus if there are metrics. Liveness asks only whether this process responds: restarting
 * a container cures neither an absent API server nor a long recovery, and the agent restarts PostgreSQL itself.
 */
export function serveProbes(isReady: () => boolean, metrics?: () => Promise<string>): void {
  // An import would evaluate all of the module's exports, and so load an HTTP client of several megabytes.
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    const [path] = (request.url ?? "").split("?");
    if (path === "/metrics" && metrics) {
      metrics().then(
        (page) => response.writeHead(200, METRICS_HEADERS).end(page),
        (error: unknown) => response.writeHead(500).end(messageOf(error)),
      );
    } else response.writeHead(path === "/livez" ? 200 : path === "/readyz" ? (isReady() ? 200 : 503) : 404).end();
  });
  server.listen(PROBE_PORT);
}
