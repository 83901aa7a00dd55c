import type { IncomingMessage, ServerResponse } from "node:http";
import type { Server } from "node:https";
import type { Socket } from "node:net";
import { propagation, ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { parseObject } from "../client/json.ts";
import { within } from "../controller/tracing.ts";
import { type Clock, sleep } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { type BindAddress, type Listener, listen } from "../runtime/listener.ts";
import type { Logger } from "../runtime/log.ts";
import type { Identity } from "./certificates/keyring.ts";
import type { WebhookMeters } from "./meters.ts";
import { HttpError, objectAt, type Route } from "./route.ts";

const HEADER_BYTES: number = 16 * 1024;
const REQUEST_MS: number = 10_000;
const CONNECTIONS: number = 1024;
/** Of all the bodies under review together, so that many large ones cannot exhaust the pod's memory. */
const HELD_BYTES: number = 64 * 2 ** 20;
/** The API server drops an idle connection after 90 s. Were we first, it could send a review into a closing one. */
const IDLE_MS: number = 120_000;
/** How long reviews that are under way may take once the server is closing. */
const FINISH_MS: number = 10_000;

interface ServerOptions {
  readonly routes: ReadonlyMap<string, Route>;
  readonly meters: WebhookMeters;
  readonly log: Logger;
  readonly clock: Clock;
}

/** Takes reviews over HTTPS, and refuses whatever passes a limit. */
export class WebhookServer {
  readonly #options: ServerOptions;
  readonly #server: Server;
  readonly #sockets: Set<Socket> = new Set();
  readonly #answering: Set<Promise<void>> = new Set();
  #listener: Listener | undefined;
  #heldBytes = 0;
  #closing = false;

  constructor(options: ServerOptions) {
    this.#options = options;
    const limits = {
      maxHeaderSize: HEADER_BYTES,
      handshakeTimeout: REQUEST_MS,
      headersTimeout: REQUEST_MS,
      requestTimeout: REQUEST_MS,
      connectionsCheckingInterval: 1_000,
    };
    this.#server = process.getBuiltinModule("node:https").createServer(limits, (request, response) => {
      const answering = this.#serve(request, response).finally(() => this.#answering.delete(answering));
      this.#answering.add(answering);
    });
    Object.assign(this.#server, { maxConnections: CONNECTIONS, keepAliveTimeout: IDLE_MS, timeout: IDLE_MS });
    // The server itself knows only those that have finished their handshake.
    this.#server.on("connection", (socket: Socket) => {
      this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    });
  }

  /** Presents this certificate on new connections. */
  present(identity: Identity): void {
    this.#server.setSecureContext({ ...identity, minVersion: "TLSv1.2" });
  }

  /** Gives the port. */
  async listen(address: BindAddress): Promise<number> {
    this.#listener = await listen(this.#server, address, "webhooks");
    return this.#listener.port;
  }

  /** Goes on answering for `lingerMs`, while telling callers to connect anew, and so to another replica. */
  async close(lingerMs: number): Promise<void> {
    const { clock } = this.#options;
    this.#closing = true;
    if (lingerMs > 0) await sleep(clock, lingerMs);
    await new Promise<void>((resolve) => {
      const cancel = clock.after(FINISH_MS, resolve);
      void Promise.all(this.#answering).then(cancel).then(resolve);
    });
    for (const socket of this.#sockets) socket.destroy();
    await this.#listener?.close();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { routes, meters, log } = this.#options;
    const path = (request.url ?? "").replace(/\?.*/s, "");
    const route = routes.get(path);
    const send = (code: number, type: string, text: string): Promise<void> => {
      const last = (this.#closing || !request.complete) && { connection: "close" };
      response.writeHead(code, { "content-type": type, ...last, ...(code === 405 && { allow: "POST" }) }).end(text);
      return new Promise((resolve) => (request.socket.destroyed ? resolve() : response.once("close", resolve)));
    };
    if (!route) return send(404, "text/plain", "No webhook has this path. Is the operator older than its manifests?\n");

    const measured = meters.begin(path);
    const options = { kind: SpanKind.SERVER, attributes: { "url.path": path } };
    const caller = propagation.extract(ROOT_CONTEXT, request.headers);
    const span = trace.getTracer("trimtab").startSpan(`webhook ${path}`, options, caller);
    let answer: [code: number, type: string, text: string];
    try {
      answer = [200, "application/json", await within(span, () => this.#review(route, request, span))];
    } catch (error) {
      const code = error instanceof HttpError ? error.code : 500;
      const message = messageOf(error);
      // A handler's failure has been logged with its object.
      if (code < 500 || !(error instanceof HttpError)) log.warn("refused a review", { path, code, cause: message });
      span.setStatus({ code: SpanStatusCode.ERROR, message });
      answer = [code, "text/plain; charset=utf-8", `${message}\n`];
    }
    measured(answer[0]);
    span.setAttribute("http.response.status_code", answer[0]).end();
    await send(...answer);
  }

  async #review(route: Route, request: IncomingMessage, span: Span): Promise<string> {
    const { apiVersion, kind } = route;
    if (request.method !== "POST") throw new HttpError(405, "A review must be sent by POST");
    if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
      throw new HttpError(415, "A review must have the content type application/json");
    }
    let held = 0;
    const hold = (bytes: number): void => {
      held += bytes;
      this.#heldBytes += bytes;
      if (this.#heldBytes > HELD_BYTES) throw new HttpError(429, "Too many large reviews are under way");
    };
    try {
      // The parser's own message would quote the body, which may be a Secret.
      const review = objectAt("The body, as JSON,", parseObject(await readBody(request, route.bodyBytes, hold)));
      if (review.apiVersion !== apiVersion || review.kind !== kind) {
        throw new HttpError(400, `This path takes a ${apiVersion} ${kind}`);
      }
      const asked = objectAt("request", review.request);
      const { uid } = asked;
      if (typeof uid !== "string" || !/^[ -~]{1,128}$/.test(uid)) throw new HttpError(400, "request.uid must be a UID");
      span.setAttribute("trimtab.review.uid", uid);
      return JSON.stringify({ apiVersion, kind, response: { uid, ...(await route.answer(asked, span)) } });
    } finally {
      this.#heldBytes -= held;
    }
  }
}

function readBody(request: IncomingMessage, limit: number, hold: (bytes: number) => void): Promise<string> {
  const check = (size: number): void => {
    if (size > limit) throw new HttpError(413, `A review may have at most ${limit / 2 ** 20} MiB`);
  };
  return new Promise<string>((resolve, reject) => {
    check(Number(request.headers["content-length"] ?? 0));
    const chunks: Buffer[] = [];
    let size = 0;
    const take = (chunk: Buffer): void => {
      try {
        size += chunk.length;
        check(size);
        hold(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        request.off("data", take);
        reject(error);
      }
    };
    request.on("data", take).on("end", () => resolve(Buffer.concat(chunks.splice(0)).toString()));
    request.on("error", () => reject(new HttpError(400, "The connection ended before the body did")));
  });
}
