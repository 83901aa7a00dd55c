import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ApiError, type Client } from "../../client/index.ts";
import type { KubernetesObject } from "../../schema/object.ts";

const DISCOVERY: RegExp = /^\/(version|api(\/[^/]+)?|apis(\/[^/]+){0,2})$/;
/** A list or one object, and never a subresource. */
const OBJECTS: RegExp = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+))?\/[^/]+(?:\/[^/]+)?$/;

/** A read-only view of the cluster for one run of Helm, which so never holds the operator's credentials. */
export interface Window {
  /** On loopback, with a path that only Helm is told. */
  readonly server: string;
  /** The first read that failed. Helm was told that there is no such object, so its output must not be used. */
  readonly failure: unknown;
  /** The data of the Secrets that Helm has seen. */
  readonly secrets: readonly unknown[];
  close(): void;
}

type Found = Partial<KubernetesObject> & { readonly items?: readonly Found[]; readonly data?: Record<string, string> };
type Answer = readonly [code: number, body: unknown];

/** Values can be templates, so a spec's author can call `lookup`. It must find nothing outside `namespaces`. */
export async function openWindow(client: Client, namespaces: readonly string[], signal: AbortSignal): Promise<Window> {
  const prefix = `/${randomUUID()}`;
  const secrets: string[] = [];
  let failure: unknown;
  const isVisible = (namespace: string | undefined): boolean => !namespace || namespaces.includes(namespace);

  const answer = async (path: string): Promise<Answer> => {
    const isDiscovery = DISCOVERY.test(path);
    const objects = OBJECTS.exec(path);
    if (!isDiscovery && !(objects && isVisible(objects[1]))) return refusal(404, "NotFound");
    try {
      const found = JSON.parse(await client.raw(path, { signal })) as Found;
      const items = found.items?.filter(({ metadata }) => isVisible(metadata?.namespace));
      for (const { data = {} } of found.kind?.startsWith("Secret") ? (items ?? [found]) : []) {
        secrets.push(...Object.values(data).map((value) => Buffer.from(value, "base64").toString()));
      }
      return [200, { ...found, items }];
    } catch (error) {
      // Helm carries on without an aggregated API that is down.
      if (error instanceof ApiError && (error.code === 404 || (isDiscovery && error.code === 503))) {
        return refusal(error.code, error.reason);
      }
      failure ??= new Error("Helm cannot read what the chart asks for", { cause: error });
      return refusal(404, "NotFound");
    }
  };

  const server = createServer(async ({ method, url = "" }, response) => {
    const path = url.split("?", 1)[0] ?? "";
    const isAllowed = method === "GET" && path.startsWith(`${prefix}/`) && !/\/\.\.?(\/|$)|%2[ef]/i.test(path);
    const [code, body] = isAllowed ? await answer(path.slice(prefix.length)) : refusal(403, "Forbidden");
    response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    get failure() {
      return failure;
    },
    secrets,
    close: (): void => server.close().closeAllConnections(),
  };
}

function refusal(code: number, reason: string): Answer {
  return [code, { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: reason }];
}
