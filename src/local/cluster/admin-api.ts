import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { layoutOf } from "./plan.ts";

export interface Answer {
  readonly code: number;
  readonly body: string;
}

/** One request to a cluster's API server as its administrator: a GET, or a POST of `body`. Never retried. */
export type AdminApi = (path: string, body?: object) => Promise<Answer>;

function credentials(work: string, user: string): { ca: Buffer; cert: Buffer; key: Buffer } {
  const read = (name: string): Buffer => readFileSync(join(layoutOf(work).config, name));
  return { ca: read("ca.crt"), cert: read(`${user}.crt`), key: read(`${user}.key`) };
}

export function adminApi(work: string, port: number): AdminApi {
  const target = { host: "127.0.0.1", port, agent: false, ...credentials(work, "admin") };
  return async (path, body): Promise<Answer> => {
    const sending = body && { method: "POST", headers: { "content-type": "application/json" } };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ ...target, ...sending, path, signal: AbortSignal.timeout(10_000) }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
    return { code: response.statusCode ?? 0, body: await text(response) };
  };
}

/** A kubeconfig that stands alone. Its names are unique to the cluster, so that several can be merged. */
export function kubeconfigFor(work: string, user: "admin" | "system", server: string): string {
  const { ca, cert, key } = credentials(work, user);
  const name = basename(work);
  return `apiVersion: v1
kind: Config
current-context: ${name}
contexts:
  - name: ${name}
    context:
      cluster: ${name}
      user: ${name}
clusters:
  - name: ${name}
    cluster:
      server: ${server}
      certificate-authority-data: ${ca.toString("base64")}
users:
  - name: ${name}
    user:
      client-certificate-data: ${cert.toString("base64")}
      client-key-data: ${key.toString("base64")}
`;
}
