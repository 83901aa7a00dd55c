import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Forward } from "../local-cluster.ts";

// A Unix socket crosses network namespaces. Over the relay's, the caller sends "HOST PORT" on one line, and the relay
// answers with one line: empty once it has connected, or else the reason. After that bytes pass both ways.

export interface Address {
  readonly host: string;
  readonly port: number;
}

const LONGEST_LINE: number = 1024;

/** Reads one line, and leaves what follows it in the socket. */
export function readLine(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    let seen = Buffer.alloc(0);
    const onEnd = (): void => reject(new Error("the connection was closed"));
    const onData = (chunk: Buffer): void => {
      seen = Buffer.concat([seen, chunk]);
      const end = seen.indexOf("\n");
      if (end < 0) return void (seen.length > LONGEST_LINE && socket.destroy(new Error("the line is too long")));
      socket.pause().off("data", onData).off("end", onEnd).off("close", onEnd);
      socket.unshift(seen.subarray(end + 1));
      resolve(seen.toString("utf8", 0, end));
    };
    socket.on("data", onData).on("end", onEnd).on("close", onEnd).on("error", reject);
  });
}

/** Joins two connections. Each direction ends by itself, and a break in either connection ends both. */
export function splice(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    if (from.destroyed) to.destroy();
    from.pipe(to);
    from.on("error", () => to.destroy());
    from.on("close", () => from.readableEnded || to.destroy());
  }
}

/** Connects, from the host, to an address or a name on the cluster's network. */
export async function dial(relaySocket: string, { host, port }: Address, timeoutMs: number = 30_000): Promise<Socket> {
  const socket = connect({ path: relaySocket, allowHalfOpen: true });
  const timer = setTimeout(() => socket.destroy(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs);
  try {
    socket.write(`${host} ${port}\n`);
    const refusal = await readLine(socket);
    if (refusal) throw new Error(refusal);
    return socket;
  } catch (cause) {
    socket.destroy();
    throw new Error(`Cannot reach ${host}:${port} in the cluster`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Listens on the host's loopback, and passes each connection to `target` in the cluster. Port 0 picks a free one. */
export async function relayPort(relaySocket: string, localPort: number, target: Address): Promise<Forward> {
  const open = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    open.add(socket);
    socket.on("close", () => open.delete(socket)).on("error", () => {});
    dial(relaySocket, target).then(
      (inside) => splice(socket, inside),
      () => socket.destroyed || socket.resetAndDestroy(),
    );
  });
  await once(server.listen(localPort, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close: (): Promise<void> =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of open) socket.destroy();
      }),
  };
}
