import type { Duplex } from "node:stream";
import { finished } from "node:stream/promises";
import { messageOf } from "../../../runtime/errors.ts";
import type { Sandbox } from "../run/pod-network.ts";
import { serveSpdy } from "./spdy-session.ts";

export const PORT_FORWARD_PROTOCOL: string = "portforward.k8s.io";

/** Serves a `kubectl port-forward`. Each connection is two streams with one request id: its data, and its error. */
export function servePortForward(socket: Duplex, sandbox: Sandbox): void {
  const halves = new Map<string | undefined, Duplex>();
  serveSpdy(socket, (stream, headers) => {
    const id = headers.get("requestid");
    const other = halves.get(id);
    if (!other) return void halves.set(id, stream);
    halves.delete(id);
    const [data, errors] = headers.get("streamtype") === "data" ? [stream, other] : [other, stream];
    const port = Number(headers.get("port"));
    void forward(sandbox, port, data)
      .catch((error: unknown) => void errors.write(`error forwarding port ${port} to pod: ${messageOf(error)}`))
      .then(() => {
        for (const half of [data, errors]) half.end().resume();
      });
  });
}

/** Throws only if the port cannot be reached: kubectl gives up all its connections on the first error. */
async function forward(sandbox: Sandbox, port: number, data: Duplex): Promise<void> {
  const connection = await sandbox.connect(port);
  if (data.destroyed) connection.destroy();
  data.once("close", () => connection.destroy());
  data.pipe(connection.setNoDelay()).pipe(data);
  await finished(connection).catch(() => {});
}
