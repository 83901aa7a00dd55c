import { PROBE_PORT } from "../api/names.ts";

/**
 * Answers the kubelet. Liveness asks only whether this process responds: restarting a container cures neither an absent
 * API server nor a long recovery, and the agent restarts PostgreSQL itself.
 */
export function serveProbes(isReady: () => boolean): void {
  // An import would evaluate all of the module's exports, and so load an HTTP client of several megabytes.
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    const code = request.url === "/livez" ? 200 : request.url === "/readyz" ? (isReady() ? 200 : 503) : 404;
    response.writeHead(code).end();
  });
  server.listen(PROBE_PORT);
}
