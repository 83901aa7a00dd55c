import { once } from "node:events";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import { checkServerIdentity, connect as connectTls, type PeerCertificate, type TLSSocket } from "node:tls";
import type { Clock } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Endpoint, TlsFiles } from "../config/access.ts";
import { CLOSED, WireError } from "./exchange.ts";

const DIAL_TIMEOUT_MS: number = 30_000;
const TCP_KEEPALIVE_MS: number = 30_000;

export interface Address {
  readonly host: string;
  readonly port: number;
}

export function addressOf(url: URL): Address {
  const usualPort = url.protocol === "https:" ? 443 : url.protocol === "http:" ? 80 : 1080;
  return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || usualPort) };
}

/** Opens connections to one API server, and keeps track of them so that none outlives `close`. */
export class Dialer {
  readonly #endpoint: Endpoint;
  readonly #clock: Clock;
  readonly #sockets: Set<Socket> = new Set();
  #closed: boolean = false;

  constructor(endpoint: Endpoint, clock: Clock) {
    this.#endpoint = endpoint;
    this.#clock = clock;
  }

  /** Connects, through the proxy if there is one, and runs `greet` on the socket, all within one time limit. */
  async dial<T>(tls: TlsFiles, protocols: string[], greet: (socket: Socket) => Promise<T> | T): Promise<T> {
    const { url, proxy } = this.#endpoint;
    let top: Socket | undefined;
    const cancel = this.#clock.after(DIAL_TIMEOUT_MS, () => {
      top?.destroy(new Error(`no answer within ${DIAL_TIMEOUT_MS / 1000} s`));
    });
    const open = async (socket: Socket, ready: string): Promise<Socket> => {
      top = this.#track(socket);
      await once(socket, ready);
      return socket;
    };
    try {
      const tunnels = proxy && (await import("./tunnel.ts"));
      let socket = await open(connectTcp(addressOf(proxy ?? url)), "connect");
      socket.setNoDelay(true).setKeepAlive(true, TCP_KEEPALIVE_MS);
      if (proxy?.protocol === "https:") {
        socket = await open(this.#secure(socket, addressOf(proxy).host, { ca: tls.ca }, []), "secureConnect");
      }
      if (proxy) await tunnels?.openTunnel(socket, proxy, addressOf(url));
      if (url.protocol === "https:") {
        const name = this.#endpoint.serverName ?? addressOf(url).host;
        socket = await open(this.#secure(socket, name, tls, protocols), "secureConnect");
      }
      return await greet(socket);
    } catch (error) {
      top?.destroy();
      const route = proxy ? `${url.origin} through the proxy ${proxy.host}` : url.origin;
      throw new WireError(this.#closed ? CLOSED : `no connection to ${route}: ${explain(error)}`, "connecting", error);
    } finally {
      cancel();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    const sockets = [...this.#sockets].reverse();
    const gone = sockets.map((socket) => new Promise((resolve) => socket.once("close", resolve)));
    for (const socket of sockets) socket.destroy(new Error(CLOSED));
    await Promise.all(gone);
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    // Whoever is using the socket hears of its errors. Between two users, one must not end the process.
    socket.on("error", () => {}).once("close", () => this.#sockets.delete(socket));
    if (this.#closed) socket.destroy(new Error(CLOSED));
    return socket;
  }

  #secure(socket: Socket, name: string, tls: TlsFiles, protocols: string[]): TLSSocket {
    return connectTls({
      ...tls,
      socket,
      // An address may not be sent as a server name, but the certificate must still be for it.
      ...(isIP(name) === 0 && { servername: name }),
      checkServerIdentity: (_host: string, peer: PeerCertificate) => checkServerIdentity(name, peer),
      rejectUnauthorized: !this.#endpoint.insecure,
      ...(protocols.length > 0 && { ALPNProtocols: protocols }),
    });
  }
}

function explain(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(messageOf).join(", ");
  const code = (error as NodeJS.ErrnoException).code ?? "";
  const message = messageOf(error).trim();
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return `${message}. Use one of those names, or set tls-server-name`;
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_SIGNATURE/.test(code)) {
    return `${message}. The server's certificate is not from the configured certificate authority`;
  }
  return message;
}
