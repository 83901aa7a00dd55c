import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../runtime/errors.ts";
import { type BindAddress, type Listener, listen } from "../runtime/listener.ts";
import type { Page } from "./health.ts";

export type Routes = ReadonlyMap<string, () => Page | Promise<Page>>;

const HEADER_BYTES: number = 16 * 1024;
const REQUEST_MS: number = 5_000;
const CONNECTIONS: number = 128;

/** Serves read-only pages over plain HTTP. It takes no request body, and refuses whatever passes a limit. */
export function servePages(routes: Routes, address: BindAddress): Promise<Listener> {
  // An import statement would also load the fetch client, which costs 4 MiB.
  const { createServer } = process.getBuiltinModule("node:http");
  const limits = {
    maxHeaderSize: HEADER_BYTES,
    headersTimeout: REQUEST_MS,
    requestTimeout: REQUEST_MS,
    connectionsCheckingInterval: 1_000,
  };
  const server = createServer(limits, (request, response) => void answer(routes, request, response));
  server.maxConnections = CONNECTIONS;
  // For a client that stops reading its answer.
  server.timeout = 2 * REQUEST_MS;
  return listen(server, address, [...routes.keys()].join(" and "));
}

async function answer(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const {
    code,
    text,
    type = "text/plain; charset=utf-8",
  } = await pageFor(routes, request).catch((error: unknown): Page => ({ code: 500, text: `${messageOf(error)}\n` }));
  const refusal = code === 405 || code === 413 ? { allow: "GET, HEAD", connection: "close" } : {};
  response.writeHead(code, { "content-type": type, "x-content-type-options": "nosniff", ...refusal }).end(text);
}

async function pageFor(routes: Routes, { method, url = "", headers }: IncomingMessage): Promise<Page> {
  if (method !== "GET" && method !== "HEAD") return { code: 405, text: "Only GET and HEAD are served\n" };
  if (headers["transfer-encoding"] || Number(headers["content-length"] ?? 0) > 0) {
    return { code: 413, text: "A request may have no body\n" };
  }
  const route = routes.get(url.replace(/\?.*/s, ""));
  return route ? route() : { code: 404, text: `This port serves ${[...routes.keys()].join(" and ")}\n` };
}
