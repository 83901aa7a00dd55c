import { once } from "node:events";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { connect } from "node:net";
import { finished } from "node:stream/promises";
import type { ContainerSpec } from "../pod.ts";
import type { ContainerProcess } from "./container-process.ts";

export type Probe = NonNullable<ContainerSpec["livenessProbe"]>;
/** What a probe or a lifecycle hook does. */
export type Action = Pick<Probe, "exec" | "httpGet" | "tcpSocket" | "grpc">;

export interface Target {
  readonly container: ContainerSpec;
  readonly process: ContainerProcess;
  readonly address: string;
}

const OUTPUT_LIMIT: number = 10_240;
const REDIRECT_LIMIT: number = 10;

/** Returns if the action succeeds, and throws what went wrong if not. Connections come from the node's address. */
export async function perform(
  { exec, httpGet, tcpSocket, grpc }: Action,
  target: Target,
  signal: AbortSignal,
): Promise<void> {
  if (exec) return runCommand(target.process, exec.command ?? [], signal);
  const port = portOf(target.container, (httpGet ?? tcpSocket ?? grpc)?.port ?? 0);
  const host = (httpGet ?? tcpSocket)?.host || target.address;
  if (httpGet) return request(httpGet, `${host}:${port}`, signal);
  const socket = connect({ host, port });
  await once(socket, "connect", { signal }).finally(() => socket.destroy());
}

function portOf({ ports = [] }: ContainerSpec, port: number | string): number {
  const number = typeof port === "number" ? port : ports.find(({ name }) => name === port)?.containerPort;
  if (number === undefined) throw new Error(`the container has no port named "${port}"`);
  return number;
}

async function runCommand(process: ContainerProcess, command: readonly string[], signal: AbortSignal): Promise<void> {
  const { stdin, stdout, stderr, exited, kill } = await process.exec(command);
  stdin.destroy();
  let output = "";
  const streams = [stdout, stderr].map((stream) =>
    stream.on("data", (chunk: Buffer) => {
      if (output.length < OUTPUT_LIMIT) output += chunk.toString();
    }),
  );
  try {
    await Promise.all(streams.map((stream) => finished(stream, { signal, writable: false })));
    signal.addEventListener("abort", kill);
    if ((await exited) !== 0) throw new Error(output.trim() || `command exited with ${await exited}`);
  } finally {
    signal.removeEventListener("abort", kill);
    kill();
  }
}

async function request(action: NonNullable<Action["httpGet"]>, authority: string, signal: AbortSignal): Promise<void> {
  const { scheme = "HTTP", path = "/", httpHeaders = [] } = action;
  const given = httpHeaders.map(({ name, value }) => [name.toLowerCase(), value]);
  const headers = { "user-agent": "kube-probe", accept: "*/*", ...Object.fromEntries(given) };
  let url = new URL(`${scheme}://${authority}${path.startsWith("/") ? "" : "/"}${path}`);
  for (let redirects = 0; redirects < REDIRECT_LIMIT; redirects++) {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // A kubelet does not verify a pod's certificate either.
      const options = { headers, signal, agent: false, rejectUnauthorized: false };
      (url.protocol === "https:" ? getHttps : getHttp)(url, options, resolve).on("error", reject);
    });
    response.destroy();
    const {
      statusCode = 0,
      headers: { location },
    } = response;
    if (statusCode >= 400) throw new Error(`HTTP probe failed with statuscode: ${statusCode}`);
    const next = statusCode >= 300 && location ? new URL(location, url) : undefined;
    // A redirect to another host counts as success, and is not followed.
    if (next?.hostname !== url.hostname) return;
    url = next;
  }
  throw new Error(`stopped after ${REDIRECT_LIMIT} redirects`);
}
