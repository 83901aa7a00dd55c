import {
  MutatingWebhookConfiguration,
  type ValidatingWebhook,
  ValidatingWebhookConfiguration,
  type WebhookClientConfig,
} from "../kinds/index.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { allOf, formatSelector, parseSelector, type Selector } from "../schema/selector.ts";
import type { Webhook } from "./define-webhook.ts";
import { accountOf, CONVERSION_PATH, HOST_LABEL, type Host, type Phase, pathOf, type Site, serviceOf } from "./site.ts";

export const CONFIGURATION_KINDS: readonly (readonly [Phase, Kind])[] = [
  ["mutate", MutatingWebhookConfiguration],
  ["validate", ValidatingWebhookConfiguration],
];

const NAME_LABEL: string = "kubernetes.io/metadata.name";
/** Networking, DNS and the nodes' heartbeats live here, and no pod starts without them. */
const SYSTEM_NAMESPACES: readonly string[] = ["kube-system", "kube-node-lease"];
const SYSTEM_USERS: readonly string[] = ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"];
const SYSTEM_GROUPS: readonly string[] = ["system:nodes", "system:serviceaccounts:kube-system"];
/** The API server keeps these for its own Service, through which the operator's pods reach it. */
const ROUTING_KINDS: readonly string[] = ["v1/Service", "v1/Endpoints", "discovery.k8s.io/v1/EndpointSlice"];
const NOT_THE_SERVER = {
  name: "not-the-api-server",
  expression: 'request.userInfo.username != "system:apiserver"',
} as const;

/**
 * The entries of an operator's mutating or validating configuration. They have no `caBundle`: that field belongs to
 * whoever issues the certificate, so that applying them again never takes it away.
 * With `origin`, the API server calls that URL in place of the Service, and the operator has no pods to protect.
 */
export function entriesFor(phase: Phase, host: Host, site: Site, origin?: string): ValidatingWebhook[] {
  return host.webhooks.flatMap((webhook): ValidatingWebhook[] => {
    const { kind } = webhook;
    const operations = operationsOf(phase, webhook);
    if (operations.length === 0) return [];
    const foreign = isForeign(host, kind);
    const spared = foreign ? [...SYSTEM_NAMESPACES, ...(origin ? [] : [site.namespace])] : [];
    const reconciled = host.controllers.some(({ primary }) => kindId(primary.kind) === kindId(kind));
    const entry: ValidatingWebhook = {
      name: `${webhook.name}.${host.name}.${host.group}`,
      admissionReviewVersions: ["v1"],
      clientConfig: clientConfigFor(pathOf(phase, webhook), host, site, origin),
      rules: [{ apiGroups: [kind.group], apiVersions: [kind.version], resources: [kind.plural], operations }],
      matchPolicy: "Equivalent",
      namespaceSelector: structured(
        webhook.namespaceSelector,
        site.watchNamespaceSelector,
        named("In", site.watchNamespaces ?? []),
        named("NotIn", spared),
        foreign && !origin ? `!${HOST_LABEL}` : undefined,
      ),
      objectSelector: structured(webhook.selector, reconciled ? site.watchSelector : undefined),
      ...(foreign && kind.scope === "Cluster" && { matchConditions: sparedRequests(host, site) }),
      ...(ROUTING_KINDS.includes(kindId(kind)) && { matchConditions: [NOT_THE_SERVER] }),
      ...(origin && kindId(kind) === "v1/Secret" && { matchConditions: [sparedSecret(host, site)] }),
      failurePolicy: webhook.failurePolicy,
      timeoutSeconds: webhook.timeoutMs / 1000,
      sideEffects: "None",
    };
    // Defaults then also reach what a later webhook adds, such as a sidecar.
    return [{ ...entry, ...(phase === "mutate" && { reinvocationPolicy: "IfNeeded" }) }];
  });
}

/** The `spec.conversion` of a CRD with several versions. */
export function conversionFor(host: Host, site: Site, origin?: string): object {
  const clientConfig = clientConfigFor(CONVERSION_PATH, host, site, origin);
  return { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } };
}

/** Whether the cluster may need objects of this kind to start the operator's pods. */
export function isForeign({ kinds }: Host, { group, kind }: Kind): boolean {
  return !kinds.some((own) => own.group === group && own.kind === kind);
}

function clientConfigFor(path: string, host: Host, site: Site, origin: string | undefined): WebhookClientConfig {
  return origin ? { url: origin + path } : { service: { ...serviceOf(host, site), path, port: 443 } };
}

function operationsOf(phase: Phase, webhook: Webhook): ("CREATE" | "UPDATE" | "DELETE")[] {
  const writes = webhook.operations.map((each) => (each === "create" ? "CREATE" : "UPDATE"));
  if (phase === "mutate") return webhook.default ? writes : [];
  return [...(webhook.validate ? writes : []), ...(webhook.validateDelete ? (["DELETE"] as const) : [])];
}

function named(operator: string, values: readonly string[]): Selector {
  return values.length > 0 ? { matchExpressions: [{ key: NAME_LABEL, operator, values }] } : {};
}

function structured(...selectors: (Selector | undefined)[]): NonNullable<ValidatingWebhook["objectSelector"]> {
  const terms = parseSelector(formatSelector(allOf(...selectors.map((each) => each ?? {})))).matchExpressions;
  const matchExpressions = terms.map(({ values, ...rest }) => (values.length > 0 ? { ...rest, values } : rest));
  return terms.length > 0 ? { matchExpressions } : {};
}

/** It has to be written before any review can be answered. */
function sparedSecret(host: Host, site: Site): { name: string; expression: string } {
  const { namespace, name } = serviceOf(host, site);
  const expression = `request.namespace != "${namespace}" || request.?name.orValue("") != "${name}"`;
  return { name: "not-its-certificates", expression };
}

/** No namespace selector can spare a Node, a ClusterRole or a CRD, and the operator's pods need all three. */
function sparedRequests(host: Host, site: Site): { name: string; expression: string }[] {
  const users = JSON.stringify([...SYSTEM_USERS, accountOf(host, site)]);
  const groups = `request.userInfo.?groups.orValue([]).exists(group, group in ${JSON.stringify(SYSTEM_GROUPS)})`;
  return [
    { name: "not-the-system", expression: `!(request.userInfo.username in ${users}) && !${groups}` },
    { name: "not-its-own-role", expression: `request.?name.orValue("") != "${site.namespace}:${host.name}"` },
  ];
}
