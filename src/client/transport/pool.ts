import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { abortable } from "../../runtime/abortable.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { TlsFiles } from "../config/access.ts";
import type { Dialer } from "./dial.ts";
import { type Exchange, type Reply, WireError } from "./exchange.ts";
import type { Http1Pool } from "./http1.ts";
import { Http2Connection, type PingPolicy } from "./http2.ts";

export interface PoolSettings {
  readonly url: URL;
  readonly tls: TlsFiles;
  readonly dialer: Dialer;
  readonly clock: Clock;
  readonly ping: PingPolicy;
}

/** The connections made with one set of certificates: as few over HTTP/2 as the server's stream limit allows, or HTTP/1.1. */
export class Pool {
  readonly #settings: PoolSettings;
  readonly #connections: Set<Http2Connection> = new Set();
  #http1: Http1Pool | undefined;
  #growing: Promise<Http2Connection | undefined> | undefined;
  #retired: boolean = false;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
  }

  get tls(): TlsFiles {
    return this.#settings.tls;
  }

  async exchange(exchange: Exchange): Promise<Reply> {
    for (let fresh: Http2Connection | undefined; ; ) {
      if (this.#retired) throw new WireError("the certificates changed while connecting", "refused");
      const carrier = this.#http1 ?? this.#withRoom();
      if (carrier) return carrier.exchange(exchange);
      if (fresh && !fresh.usable) throw new WireError("the server closed a new connection at once", "refused");
      this.#growing ??= this.#grow().finally(() => {
        this.#growing = undefined;
      });
      fresh = await abortable(this.#growing, exchange.signal);
    }
  }

  /** Lets the requests in flight finish, and closes each connection after its last. */
  retire(): void {
    this.#retired = true;
    this.#http1?.retire();
    for (const connection of this.#connections) connection.retire();
  }

  #withRoom(): Http2Connection | undefined {
    let found: Http2Connection | undefined;
    for (const connection of this.#connections) {
      if (!connection.usable) {
        connection.retire();
        this.#connections.delete(connection);
      } else if (connection.hasRoom) {
        found ??= connection;
      }
    }
    return found;
  }

  async #grow(): Promise<Http2Connection | undefined> {
    const { url, tls, dialer, clock, ping } = this.#settings;
    const connection = await dialer.dial(tls, ["h2", "http/1.1"], async (socket: Socket) => {
      if (socket instanceof TLSSocket && socket.alpnProtocol === "h2") {
        return Http2Connection.open(socket, url, clock, ping);
      }
      socket.destroy();
      const { Http1Pool } = await import("./http1.ts");
      this.#http1 = new Http1Pool(url, () => dialer.dial(tls, ["http/1.1"], (next: Socket) => next));
    });
    if (connection) this.#connections.add(connection);
    if (this.#retired) this.retire();
    return connection;
  }
}
