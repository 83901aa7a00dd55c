import { once } from "node:events";
import type { Server as HttpServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface BindAddress {
  /** Every interface unless given. */
  readonly host: string | undefined;
  readonly port: number;
}

export interface Listener {
  readonly port: number;
  /** Also ends the connections that are open. */
  close(): Promise<void>;
}

/** Reads `:8080`, `127.0.0.1:8080` or `[::1]:8080`. `0` alone means not to listen, and gives nothing. */
export function parseBindAddress(text: string): BindAddress | undefined {
  if (text === "0") return undefined;
  const [, v6, host, port] = /^(?:\[([0-9a-fA-F:.]+)\]|([\w.-]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port !== undefined && Number(port) <= 65_535) return { host: v6 || host || undefined, port: Number(port) };
  throw new RangeError(`${JSON.stringify(text)} is not an address: write :8080, 127.0.0.1:8080, or 0 for none`);
}

/** Starts a server. `what` names it in the error if that fails. */
export async function listen(
  server: Pick<HttpServer, "listen" | "address" | "close" | "closeAllConnections"> & NodeJS.EventEmitter,
  { host, port }: BindAddress,
  what: string,
): Promise<Listener> {
  server.listen({ host, port });
  await once(server, "listening").catch((cause: unknown) => {
    throw new Error(`Cannot serve ${what} on ${host ?? ""}:${port}`, { cause });
  });
  return {
    port: (server.address() as AddressInfo).port,
    close(): Promise<void> {
      const closed = new Promise<void>((resolve) => server.close(() => resolve()));
      server.closeAllConnections();
      return closed;
    },
  };
}
