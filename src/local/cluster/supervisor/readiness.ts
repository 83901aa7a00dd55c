import { connect } from "node:net";
import { sleep, systemClock } from "../../../runtime/clock.ts";
import { messageOf } from "../../../runtime/errors.ts";
import type { AdminApi, Answer } from "../admin-api.ts";
import { layoutOf } from "../plan.ts";
import { type Address, dial } from "../relay/dial.ts";

const PATIENCE_MS: number = 120_000;

/** Tries `check` until it stops throwing. */
export async function waitUntil(what: string, signal: AbortSignal, check: () => Promise<unknown>): Promise<void> {
  const deadline = systemClock.monotonic() + PATIENCE_MS;
  for (;;) {
    signal.throwIfAborted();
    try {
      await check();
      return;
    } catch (error) {
      if (systemClock.monotonic() > deadline)
        throw new Error(`Waited ${PATIENCE_MS / 1000} s until ${what}: ${messageOf(error)}`);
    }
    await sleep(systemClock, 100, signal);
  }
}

export function checkSocket(path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const socket = connect(path, () => resolve(void socket.destroy())).on("error", reject);
  });
}

/** Connects to an address on the cluster's network. */
export async function checkPort(work: string, address: Address): Promise<void> {
  (await dial(layoutOf(work).relaySocket, address, 500)).destroy();
}

function bodyOf({ code, body }: Answer): string {
  if (code >= 300)
    throw new Error(`the API server answered ${code}: ${body.replace(/^\[\+\].*\n/gm, "").slice(0, 500)}`);
  return body;
}

export async function checkApiServer(api: AdminApi): Promise<void> {
  bodyOf(await api("/readyz"));
  bodyOf(await api("/api/v1/namespaces/default"));
}

interface NodeView {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly taints?: readonly unknown[] };
  readonly status: { readonly conditions?: readonly { readonly type: string; readonly status: string }[] };
}

export async function checkNodes(api: AdminApi, names: readonly string[]): Promise<void> {
  const { items } = JSON.parse(bodyOf(await api("/api/v1/nodes"))) as { items: readonly NodeView[] };
  const takesPods = ({ spec, status }: NodeView): boolean =>
    !spec.taints?.length && status.conditions?.find(({ type }) => type === "Ready")?.status === "True";
  const ready = items.filter(takesPods).map((node) => node.metadata.name);
  const missing = names.filter((name) => !ready.includes(name));
  if (missing.length > 0) throw new Error(`not Ready or still tainted: ${missing.join(", ")}`);
}

/** A pod needs its namespace's account and root certificate. The controllers that made these will serve new ones too. */
export async function checkPodAdmission(api: AdminApi): Promise<void> {
  bodyOf(await api("/api/v1/namespaces/default/serviceaccounts/default"));
  bodyOf(await api("/api/v1/namespaces/default/configmaps/kube-root-ca.crt"));
  const pod = { metadata: { name: "probe" }, spec: { containers: [{ name: "probe", image: "probe" }] } };
  bodyOf(await api("/api/v1/namespaces/default/pods?dryRun=All", pod));
}
