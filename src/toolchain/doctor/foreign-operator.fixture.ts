// An operator that shares no code with Trimtab, with the habits of a Kubebuilder project: the field manager "manager",
// whole-object updates, a Lease named by a hash, WATCH_NAMESPACE, and the server's errors quoted in JSON logs and Events.
import { randomUUID } from "node:crypto";
import { Agent, createServer, request } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface ForeignOptions {
  server: string;
  ca: string;
  token: string;
  group: string;
  /** Separated by commas. All if empty. */
  watch?: string;
  lease?: { namespace: string; holder: string };
  /** Writes the time into each status, in every round. */
  stamps?: boolean;
  log?: (line: string) => void;
  /** Called when it cannot list its kind. */
  onFatal?: () => void;
}

export const PASSWORD = "hunter2-do-not-print";

export function gadgetCrd(group, more = {}, versions = ["v1"]) {
  const spec = {
    type: "object",
    required: ["size"],
    properties: { size: { type: "integer", minimum: 1 }, hold: { type: "boolean" } },
  };
  const status = {
    type: "object",
    properties: { observedGeneration: { type: "integer" }, checkedAt: { type: "string" } },
  };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec, status } } };
  return {
    metadata: { name: `gadgets.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Gadget", plural: "gadgets" },
      versions: versions.map((name) => ({
        name,
        served: true,
        storage: name === "v1",
        subresources: { status: {} },
        schema,
      })),
      ...more,
    },
  };
}

export function startForeign({ server, ca, token, group, watch, lease, stamps, log, onFatal }: ForeignOptions) {
  const agent = new Agent({ ca, keepAlive: true });
  const call = (method, path, body?) =>
    new Promise<Record<string, never>>((resolve, reject) => {
      const headers = {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        "user-agent": "manager/v0.0.0",
      };
      request(server + path, { method, headers, agent }, (reply) =>
        text(reply)
          .then((answer) => {
            const object = JSON.parse(answer);
            if (reply.statusCode < 300) resolve(object);
            else reject(Object.assign(new Error(object.message), { code: reply.statusCode }));
          })
          .catch(reject),
      )
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  const find = (path) => call("GET", path).catch((error) => (error.code === 404 ? undefined : Promise.reject(error)));
  const complain = (error) =>
    log?.(JSON.stringify({ level: "error", msg: "Reconciler error", dsn: PASSWORD, error: error.message }));

  async function reconcile(gadget) {
    const { namespace, name, uid, generation, finalizers = [], deletionTimestamp } = gadget.metadata;
    const path = `/apis/${group}/v1/namespaces/${namespace}/gadgets/${name}`;
    const finalizer = `${group}/cleanup`;
    const withFinalizers = (list) =>
      call("PUT", path, { ...gadget, metadata: { ...gadget.metadata, finalizers: list } });
    if (deletionTimestamp) {
      if (!gadget.spec.hold && finalizers.includes(finalizer))
        await withFinalizers(finalizers.filter((each) => each !== finalizer));
      return;
    }
    if (!finalizers.includes(finalizer)) return withFinalizers([...finalizers, finalizer]);
    const maps = `/api/v1/namespaces/${namespace}/configmaps`;
    const size = String(gadget.spec.size);
    const child = await find(`${maps}/${name}`);
    const ownerReferences = [{ apiVersion: gadget.apiVersion, kind: "Gadget", name, uid, controller: true }];
    if (!child) await call("POST", maps, { metadata: { name, ownerReferences }, data: { size, password: PASSWORD } });
    else if (child.data.size !== size)
      await call("PUT", `${maps}/${name}`, { ...child, data: { ...child.data, size } });
    if (!stamps && gadget.status?.observedGeneration === generation) return;
    const status = { observedGeneration: generation, ...(stamps && { checkedAt: new Date().toISOString() }) };
    await call("PUT", `${path}/status`, { ...gadget, status });
  }

  const recorded = new Set();
  async function record({ apiVersion, metadata: { namespace, name } }, error) {
    complain(error);
    if (recorded.has(error.message)) return;
    recorded.add(error.message);
    const involvedObject = { apiVersion, kind: "Gadget", namespace, name };
    const event = { involvedObject, type: "Warning", reason: "Failed", message: `with ${PASSWORD}: ${error.message}` };
    await call("POST", `/api/v1/namespaces/${namespace}/events`, {
      ...event,
      metadata: { generateName: "gadget." },
    }).catch(complain);
  }

  let renewedAt = 0;
  async function renew() {
    if (!lease || Date.now() - renewedAt < 500) return;
    const [leases, name] = [`/apis/coordination.k8s.io/v1/namespaces/${lease.namespace}/leases`, `5f3c9a1e.${group}`];
    const renewTime = new Date().toISOString().replace("Z", "000Z");
    const spec = { holderIdentity: `${lease.holder}_${identity}`, leaseDurationSeconds: 3, renewTime };
    const old = await find(`${leases}/${name}`);
    await (old
      ? call("PUT", `${leases}/${name}`, { ...old, spec })
      : call("POST", leases, { metadata: { name }, spec }));
    renewedAt = Date.now();
  }

  const identity = randomUUID();
  let stopped = false;
  const done = (async () => {
    while (!stopped) {
      try {
        await renew();
        for (const place of watch ? watch.split(",").map((each) => `/namespaces/${each}`) : [""]) {
          const { items } = await call("GET", `/apis/${group}/v1${place}/gadgets`);
          for (const gadget of items) await reconcile(gadget).catch((error) => record(gadget, error));
        }
      } catch (error) {
        complain(error);
        if (error.code === 403) onFatal?.();
      }
      await sleep(60);
    }
    agent.destroy();
  })();
  return () => {
    stopped = true;
    return done;
  };
}

/** Admits everything at /validate, and converts at /convert between versions that are alike. */
export async function serveWebhooks(tls: { cert: string; key: string }, port = 0, host = "127.0.0.1") {
  const server = createServer(tls, async (incoming, reply) => {
    const review = JSON.parse(await text(incoming));
    const { uid, objects, desiredAPIVersion: apiVersion } = review.request;
    const path = incoming.url.split("?")[0];
    if (path === "/hang") return;
    if (path === "/broken") return void reply.writeHead(500).end(PASSWORD);
    if (path !== "/validate" && path !== "/convert") return void reply.writeHead(404).end();
    const response = objects
      ? { uid, result: { status: "Success" }, convertedObjects: objects.map((each) => ({ ...each, apiVersion })) }
      : { uid, allowed: true };
    reply
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ ...review, request: undefined, response }));
  });
  await new Promise((resolve) => server.listen(port, host, resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port: server.address().port, close, use: (next) => server.setSecureContext(next) };
}
