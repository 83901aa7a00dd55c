import { readdir, readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { extname, join } from "node:path";
import type { Clock } from "../../runtime/clock.ts";
import { type Listener, listen } from "../../runtime/listener.ts";
import { PACKAGE_ROOT } from "../bundle/compile.ts";
import type { Inspector } from "./inspector.ts";

interface Asset {
  readonly type: string;
  readonly body: string | Buffer;
}

const PAGE: string = join(PACKAGE_ROOT, "dist/toolchain/inspector/page");
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};
const HEADERS: Readonly<Record<string, string>> = {
  "content-security-policy": [
    "default-src 'none'",
    ...["script", "style", "img", "connect"].map((what) => `${what}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; "),
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};
/** A site that points its own name at 127.0.0.1 sends that name. The port is free, for the sake of tunnels. */
const OWN_HOST: RegExp = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const CONNECTIONS: number = 64;
const UPDATE_MS: number = 150;

/** Serves the page, and its updates at `/events`, on 127.0.0.1. No request changes anything. */
export async function serveInspector(inspector: Inspector, port: number, clock: Clock): Promise<Listener> {
  const assets = await readAssets();
  const server = createServer((request: IncomingMessage, response: ServerResponse): void => {
    const refuse = (code: number, text: string): void => {
      const headers = { ...HEADERS, "content-type": "text/plain; charset=utf-8", allow: "GET", connection: "close" };
      response.writeHead(code, headers).end(`${text}\n`);
    };
    const { host = "", origin = `http://${host}` } = request.headers;
    const path = (request.url ?? "").replace(/\?.*/s, "");
    const asset = assets.get(path === "/" ? "/index.html" : path);
    if (!OWN_HOST.test(host)) refuse(403, "The inspector answers only to 127.0.0.1 and localhost.");
    else if (origin !== `http://${host}`) refuse(403, "The inspector answers only to its own page.");
    else if (request.method !== "GET") refuse(405, "The inspector is read-only.");
    else if (path === "/events") stream(inspector, response, clock);
    else if (asset) response.writeHead(200, { ...HEADERS, "content-type": asset.type }).end(asset.body);
    else refuse(404, "The inspector has no such page.");
  });
  server.maxConnections = CONNECTIONS;
  return listen(server, { host: "127.0.0.1", port }, "the inspector");
}

async function readAssets(): Promise<Map<string, Asset>> {
  const assets = new Map<string, Asset>();
  for (const name of await readdir(PAGE)) {
    const type = TYPES[extname(name)];
    if (type) assets.set(`/${name}`, { type, body: await readFile(join(PAGE, name)) });
  }
  return assets;
}

/** Nothing is queued for a browser that does not keep up. It gets all that it missed in one update. */
function stream(inspector: Inspector, response: ServerResponse, clock: Clock): void {
  const read = inspector.reader();
  let cancel = (): void => {};
  const send = (): void => {
    const update = response.writableNeedDrain ? undefined : read();
    if (update) response.write(`data: ${JSON.stringify(update)}\n\n`);
    cancel = clock.after(UPDATE_MS, send);
  };
  response.on("close", () => cancel());
  response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" }).write("retry: 1000\n\n");
  send();
}
