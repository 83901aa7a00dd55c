import type { Operator } from "../../operator/define-operator.ts";
import { isJsonObject, sameJson } from "../../runtime/json.ts";
import { webhookManifestsFor } from "../manifests/webhooks.ts";
import { include, releasePlacement, WATCHED_NAMESPACE, withCertManager } from "./release.ts";
import { Block, itemsOf, json, rewritten } from "./template.ts";

const SELECTORS = { watchSelector: "stand-in/objects", watchNamespaceSelector: "stand-in/namespaces" } as const;

/** The Service and the configurations, whose selectors follow the scope in the chart's values. */
export function webhooksTemplateFor(operator: Operator): unknown[] {
  const placement = releasePlacement(operator, {
    ...SELECTORS,
    watchNamespaces: [WATCHED_NAMESPACE],
    certManager: true,
  });
  const scoped = (part: unknown): unknown => {
    if (!isJsonObject(part)) return undefined;
    if (sameJson(part.values, [WATCHED_NAMESPACE])) {
      return new Block("with .Values.watchNamespaces", [{ ...part, values: json(".") }]);
    }
    const [value] = Object.entries(SELECTORS).find(([, key]) => key === part.key) ?? [];
    return value && itemsOf(`${include(operator, "requirements", `(default dict .Values.${value})`)} | fromJsonArray`);
  };
  return webhookManifestsFor(operator, placement).map((manifest) => {
    const metadata = { ...manifest.metadata, annotations: withCertManager(manifest.metadata.annotations) };
    return rewritten({ ...manifest, metadata }, scoped);
  });
}
