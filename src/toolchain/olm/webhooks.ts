import { createHash } from "node:crypto";
import type { Operator } from "../../operator/define-operator.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import { crdNameOf } from "../../schema/kind.ts";
import { formatSelector } from "../../schema/selector.ts";
import { hasVersions } from "../../schema/versions.ts";
import { entriesFor } from "../../webhook/configurations.ts";
import { CONVERSION_PATH, type Site, WEBHOOK_PORT } from "../../webhook/site.ts";

/** Where OLM mounts the `tls.crt` and `tls.key` that it issues. */
export const OLM_CERT_FOLDER: string = "/tmp/k8s-webhook-server/serving-certs";

const TYPES = { mutate: "MutatingAdmissionWebhook", validate: "ValidatingAdmissionWebhook" } as const;

/** What OLM makes the Service, the certificate and the configurations from. */
export function webhookDefinitionsFor(operator: Operator, kinds: readonly CustomKind[], site: Site): object[] {
  const selecting = operator.webhooks.find(({ namespaceSelector }) => formatSelector(namespaceSelector));
  if (selecting) {
    throw new Error(
      `OLM would drop the namespaceSelector of the webhook ${selecting.name}, and review every namespace of the ` +
        "OperatorGroup. Remove the selector, or use another format.",
    );
  }
  const served = {
    deploymentName: operator.name,
    containerPort: 443,
    targetPort: WEBHOOK_PORT,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  };
  const reviews = (["mutate", "validate"] as const).flatMap((phase) =>
    entriesFor(phase, operator, site).map(({ name, clientConfig, namespaceSelector, matchConditions, ...entry }) => ({
      type: TYPES[phase],
      generateName: labelSized(`${phase}-${name}`),
      ...served,
      webhookPath: clientConfig.service?.path,
      ...entry,
    })),
  );
  const conversionCRDs = kinds.filter(hasVersions).map(crdNameOf);
  if (conversionCRDs.length === 0) return reviews;
  const generateName = labelSized(`convert.${operator.name}.${operator.group}`);
  return [
    ...reviews,
    { type: "ConversionWebhook", generateName, ...served, webhookPath: CONVERSION_PATH, conversionCRDs },
  ];
}

/** OLM uses the name as a label's value, and as a webhook's name, which needs three parts. */
function labelSized(name: string): string {
  if (name.length <= 63) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 10);
  return `${name.replaceAll(".", "-").slice(0, 40)}-${hash}.olm.webhook`;
}
