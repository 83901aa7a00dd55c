import { X509Certificate } from "node:crypto";
import { keyOf } from "../../schema/object.ts";
import { matcherFor } from "../../schema/selector.ts";
import type { Inventory, Observation, Population, Subjects } from "./facts/examination.ts";
import { type Backend, type CallFailure, type Hook, isServedBy, reviews } from "./facts/hook.ts";

export function backendOf({ client: { service } }: Hook, { backends }: Inventory): Backend | undefined {
  return service && backends.get(keyOf(service));
}

/** The webhooks that the operators serve, and anyone's that stand in the way of the examined kinds. */
export function hooksOf(subjects: Subjects, populations: readonly Population[], inventory: Inventory): Hook[] {
  const guards = (hook: Hook, { kind, definition, patients }: Population): boolean => {
    if (!definition || !reviews(hook, kind)) return false;
    if (kind.scope === "Cluster" || hook.rules.some(({ apiGroups }) => apiGroups?.includes(kind.group))) return true;
    const selects = matcherFor(hook.namespaceSelector);
    return patients.some(({ namespace = "" }) => selects(inventory.namespaces.get(namespace)?.labels));
  };
  return inventory.hooks.filter(
    (hook) =>
      hook.rules.length > 0 &&
      (subjects.everything ||
        subjects.operators.some(({ workload }) => isServedBy(hook, backendOf(hook, inventory), workload)) ||
        populations.some((population) => guards(hook, population))),
  );
}

/** What is wrong with a webhook that shows without calling it. */
export function flawOf(
  hook: Hook,
  { inventory, now }: Pick<Observation, "inventory" | "now">,
): CallFailure | undefined {
  const backend = backendOf(hook, inventory);
  if (backend && !backend.external) {
    if (!backend.exists) return "no-service";
    if (!backend.ports.includes(hook.client.service?.port ?? 443)) return "no-port";
    if (backend.readyEndpoints === 0) return "no-endpoints";
  }
  // Without a bundle the API server trusts its machine's authorities, which is rare but can work.
  if (!hook.client.caBundle) return undefined;
  const expiries = expiriesIn(hook.client.caBundle);
  if (expiries.length === 0) return "bad-ca";
  return expiries.every((expiry) => expiry < now) ? "expired-ca" : undefined;
}

function expiriesIn(bundle: string): number[] {
  const blocks = Buffer.from(bundle, "base64")
    .toString()
    .match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
  return (blocks ?? []).flatMap((pem) => {
    try {
      return Date.parse(new X509Certificate(pem).validTo);
    } catch {
      // The API server also passes over a block that it cannot read.
      return [];
    }
  });
}
