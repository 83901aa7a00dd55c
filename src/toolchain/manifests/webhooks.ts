import type { Operator } from "../../operator/define-operator.ts";
import { type Crd, crdFor } from "../../schema/crd/index.ts";
import type { CustomKind } from "../../schema/define-kind.ts";
import { hasVersions } from "../../schema/versions.ts";
import { CONFIGURATION_KINDS, conversionFor, entriesFor, isForeign } from "../../webhook/configurations.ts";
import { configurationNameOf, servesWebhooks, serviceHostOf, serviceOf } from "../../webhook/site.ts";
import { labelsFor, type Manifest, type Placement } from "./manifest.ts";

/** The Secret that cert-manager fills. It is not the operator's own, so that a switch either way finds nothing stale. */
export function managedSecretOf({ name }: Operator): string {
  return `${name}-webhook-tls`;
}

export type InstalledCrd = Crd & Pick<Manifest, "metadata"> & { readonly spec: { readonly conversion?: object } };

export function installedCrdFor(kind: CustomKind, operator: Operator, placement: Placement): InstalledCrd {
  const crd = crdFor(kind);
  if (!hasVersions(kind)) return crd;
  const metadata = { ...crd.metadata, ...injection(operator, placement) };
  return { ...crd, metadata, spec: { ...crd.spec, conversion: conversionFor(operator, placement) } };
}

/** The Service, and what makes the API server call it. */
export function webhookManifestsFor(operator: Operator, placement: Placement): Manifest[] {
  if (!servesWebhooks(operator)) return [];
  const labels = labelsFor(operator);
  // By name, the port leaves out the pods of a release that had no webhooks.
  const spec = { selector: labels, ports: [{ name: "webhook", port: 443, targetPort: "webhook" }] };
  const service = { apiVersion: "v1", kind: "Service", metadata: { ...serviceOf(operator, placement), labels }, spec };
  if (operator.webhooks.length === 0) return [service];
  const metadata = { name: configurationNameOf(operator, placement), labels, ...injection(operator, placement) };
  // An empty one is written too: kubectl would leave behind one that a release no longer has, failing every request.
  const configurations = CONFIGURATION_KINDS.map(([phase, { apiVersion, kind }]) => ({
    apiVersion,
    kind,
    metadata,
    webhooks: entriesFor(phase, operator, placement),
  }));
  return [service, ...configurations];
}

/** A lasting authority signs the server's certificate, so that renewing that leaves the injected bundle as it is. */
export function certificatesFor(operator: Operator, placement: Placement): Manifest[] {
  if (!placement.certManager || !servesWebhooks(operator)) return [];
  const { name, namespace } = serviceOf(operator, placement);
  const [root, authority] = [`${name}-root`, `${name}-ca`];
  const object = (kind: string, name: string, spec: object): Manifest => ({
    apiVersion: "cert-manager.io/v1",
    kind,
    metadata: { name, namespace, labels: labelsFor(operator) },
    spec,
  });
  return [
    object("Issuer", root, { selfSigned: {} }),
    object("Certificate", authority, {
      isCA: true,
      commonName: "webhook authority",
      duration: "87600h",
      privateKey: { algorithm: "ECDSA", rotationPolicy: "Never" },
      secretName: authority,
      issuerRef: { name: root },
    }),
    object("Issuer", authority, { ca: { secretName: authority } }),
    object("Certificate", name, {
      dnsNames: [serviceHostOf(operator, placement)],
      privateKey: { algorithm: "ECDSA", rotationPolicy: "Always" },
      secretName: managedSecretOf(operator),
      issuerRef: { name: authority },
    }),
  ];
}

export function webhookWarningsFor(operator: Operator, placement: Placement, ownNamespace: string): string[] {
  if (!servesWebhooks(operator)) {
    return placement.certManager ? [`${operator.name} has no webhooks, so --cert-manager changes nothing.`] : [];
  }
  const { namespace, watchNamespaces } = placement;
  const kinds = operator.webhooks
    .map(({ kind }) => kind)
    .filter((kind) => kind.scope === "Namespaced" && isForeign(operator, kind));
  const shared = watchNamespaces ? watchNamespaces.includes(namespace) : namespace !== ownNamespace;
  if (kinds.length === 0 || !shared) return [];
  return [
    `No ${[...new Set(kinds.map(({ kind }) => kind))].join(" or ")} in ${namespace} is reviewed, since a webhook ` +
      "there could keep the operator's pods from starting. Give the operator a namespace of its own.",
  ];
}

function injection(operator: Operator, placement: Placement): Pick<Manifest["metadata"], "annotations"> {
  const { namespace, name } = serviceOf(operator, placement);
  return placement.certManager ? { annotations: { "cert-manager.io/inject-ca-from": `${namespace}/${name}` } } : {};
}
