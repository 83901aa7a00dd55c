import type { Agent, ClientRequest, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { messageOf } from "../../runtime/errors.ts";
import { type Exchange, type Reply, WireError } from "./exchange.ts";

// A bundler would move an import to the start of the program, where on Node 24 it loads all of `fetch`: 4 MiB.
const http: typeof import("node:http") = process.getBuiltinModule("node:http");

/** Idle connections are closed before the server's 90 s, so that no write meets one that is just being closed. */
const IDLE_TIMEOUT_MS: number = 30_000;
const MOST_IDLE_CONNECTIONS: number = 25;

/** HTTP/1.1 connections, one for each request in flight, kept for reuse. */
export class Http1Pool {
  readonly #agent: Agent = new http.Agent({ keepAlive: true, maxFreeSockets: MOST_IDLE_CONNECTIONS });
  readonly #host: string;

  constructor(url: URL, dial: () => Promise<Socket>) {
    this.#host = url.host;
    Object.assign(this.#agent, {
      createConnection(_options: unknown, done: (error: unknown, socket?: Socket) => void): void {
        dial().then((socket) => done(null, socket), done);
      },
    });
    this.#agent.on("free", (socket: Socket) => socket.setTimeout(IDLE_TIMEOUT_MS));
  }

  /** Closes the idle connections, and each of the others after its request. */
  retire(): void {
    this.#agent.maxFreeSockets = 0;
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }

  exchange({ method, path, headers, body, signal, beforeSend }: Exchange): Promise<Reply> {
    return new Promise<Reply>((resolve, reject) => {
      signal.throwIfAborted();
      const outgoing: ClientRequest = http.request({
        agent: this.#agent,
        method,
        path,
        headers: { ...headers, host: this.#host, ...(body && { "content-length": body.length }) },
      });
      const fail = (error: unknown): void => {
        reject(error);
        outgoing.destroy();
      };
      const abort = (): void => fail(signal.reason);
      signal.addEventListener("abort", abort);
      outgoing.once("close", () => signal.removeEventListener("abort", abort));
      outgoing.on("error", (error: Error) => reject(error instanceof WireError ? error : lost(error)));
      outgoing.once("socket", () => {
        try {
          beforeSend?.();
          outgoing.end(body);
        } catch (error) {
          fail(error);
        }
      });
      outgoing.once("response", (incoming: IncomingMessage) => {
        resolve({ status: incoming.statusCode ?? 0, headers: incoming.headers, body: read(incoming) });
      });
    });
  }
}

async function* read(incoming: IncomingMessage): AsyncIterable<Buffer> {
  try {
    yield* incoming;
  } catch (error) {
    throw lost(error);
  }
}

function lost(error: unknown): WireError {
  return new WireError(`the connection was lost (${messageOf(error)})`, "sent", error);
}
