import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { createServer } from "node:https";
import type { Duplex } from "node:stream";
import { messageOf } from "../../../runtime/errors.ts";
import type { ObjectName } from "../../../schema/object.ts";
import type { Agent } from "../agent.ts";
import { KUBELET_PORT, type RunConfig } from "../config.ts";
import type { ContainerRunner } from "../run/container-runner.ts";
import type { PodWorker } from "../run/pod-worker.ts";
import { EXEC_PROTOCOL, serveExec } from "./exec.ts";
import { serveLogs } from "./logs.ts";
import { PORT_FORWARD_PROTOCOL, servePortForward } from "./port-forward.ts";

type FindPod = (name: ObjectName) => PodWorker | undefined;

interface Route {
  readonly verb: string;
  readonly query: URLSearchParams;
  pod(): PodWorker;
  container(): ContainerRunner;
}

/**
 * Serves logs, exec and port-forward to the API server. kubectl speaks WebSocket for the last two, but the API server
 * turns both into SPDY on the way here. Every refusal is a 400, whose text kubectl shows.
 */
export async function serveKubeletApi({ clock, log }: Agent, { tls }: RunConfig, find: FindPod): Promise<void> {
  const [cert, key, ca] = await Promise.all([tls.cert, tls.key, tls.clientCa].map((path) => readFile(path)));
  const server = createServer({ cert, key, ca, requestCert: true, rejectUnauthorized: true });

  server.on("request", (request: IncomingMessage, response: ServerResponse) => {
    try {
      const { verb, query, container } = routeOf(request, find);
      if (verb !== "containerLogs") throw unserved(verb);
      serveLogs(response, container().log(query.get("previous") === "true"), query, clock.now());
    } catch (error) {
      response.writeHead(400, { "content-type": "text/plain" }).end(messageOf(error));
    }
  });

  server.on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on("error", (error) => log.debug("a stream broke", { error }));
    socket.unshift(head);
    try {
      upgrade(request, socket, routeOf(request, find));
    } catch (error) {
      const body = messageOf(error);
      socket.end(responseHead(400, { "Content-Type": "text/plain", "Content-Length": Buffer.byteLength(body) }) + body);
      socket.resume();
    }
  });

  await once(server.listen(KUBELET_PORT, "0.0.0.0"), "listening");
}

function upgrade({ headers }: IncomingMessage, socket: Duplex, { verb, query, pod, container }: Route): void {
  const accept = (protocol: string): void => {
    if (headers.upgrade !== "SPDY/3.1" || !headers["x-stream-protocol-version"]?.includes(protocol)) {
      throw new Error(`The local cluster's nodes speak only ${protocol} over SPDY/3.1: use kubectl`);
    }
    socket.write(
      responseHead(101, { Connection: "Upgrade", Upgrade: "SPDY/3.1", "X-Stream-Protocol-Version": protocol }),
    );
  };
  if (verb === "exec") {
    const { process, status } = container();
    if (!process) throw new Error(`container "${status.name}" is not running`);
    accept(EXEC_PROTOCOL);
    serveExec(socket, process, query);
  } else if (verb === "portForward") {
    const { sandbox } = pod();
    if (!sandbox) throw new Error("the pod is not running");
    accept(PORT_FORWARD_PROTOCOL);
    servePortForward(socket, sandbox);
  } else throw unserved(verb);
}

function routeOf(request: IncomingMessage, find: FindPod): Route {
  const { pathname, searchParams: query } = new URL(request.url ?? "/", "https://node");
  const [, verb = "", namespace, name = "", containerName = ""] = pathname.split("/");
  const pod = (): PodWorker => {
    const worker = find({ namespace, name });
    if (!worker) throw new Error(`pod "${name}" does not exist on this node`);
    return worker;
  };
  const container = (): ContainerRunner => {
    const runner = pod().container(containerName);
    if (!runner) throw new Error(`container "${containerName}" not found in pod "${name}"`);
    return runner;
  };
  return { verb, query, pod, container };
}

function unserved(verb: string): Error {
  return new Error(`The local cluster's nodes serve logs, exec and port-forward, but not /${verb}`);
}

function responseHead(code: number, headers: Readonly<Record<string, string | number>>): string {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${code} ${STATUS_CODES[code]}\r\n${lines.join("")}\r\n`;
}
