import { ConfigMap, Deployment, Namespace, Pod, ServiceAccount } from "../../kinds/index.ts";
import { isJsonObject, type JsonObject } from "../../runtime/json.ts";
import type { Kind } from "../../schema/kind.ts";
import type { ObjectName } from "../../schema/object.ts";
import { formatSelector, type Labels, matcherFor, parseSelector, type Selector } from "../../schema/selector.ts";
import type { Observation } from "./facts/examination.ts";
import { type Hook, reviews } from "./facts/hook.ts";

/** An object whose creation, as a dry run, calls a webhook. */
export interface Probe {
  readonly kind: Kind;
  readonly object: JsonObject & { readonly metadata: ObjectName };
}

const NAME: string = "trimtab-doctor";
/** It meets the `restricted` Pod Security level. */
const POD: JsonObject = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
  containers: [
    {
      name: NAME,
      image: `localhost/${NAME}`,
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    },
  ],
};
const POD_LABELS: Labels = { app: NAME };
const BUILT_IN: readonly (readonly [Kind, JsonObject])[] = [
  [ConfigMap, {}],
  [ServiceAccount, {}],
  [Pod, { spec: POD }],
  [
    Deployment,
    { spec: { selector: { matchLabels: POD_LABELS }, template: { metadata: { labels: POD_LABELS }, spec: POD } } },
  ],
  [Namespace, {}],
];

/** Best is a copy of an object that exists: the schema accepts it, and under its own name it could not be stored twice. */
export function probeFor(hook: Hook, { populations, inventory }: Observation): Probe | undefined {
  const own = populations.flatMap(({ kind, definition, specimen }) =>
    definition ? [{ kind, definition, specimen }] : [],
  );
  const bodies = [
    ...own.flatMap(({ kind, specimen }) => (specimen ? [[kind, specimen] as const] : [])),
    ...BUILT_IN,
    ...own.map(({ kind, definition }) => [kind, definition.sample] as const),
  ];
  const [kind, body] = bodies.find(([kind]) => reviews(hook, kind, "CREATE")) ?? [];
  if (!kind || !isJsonObject(body)) return undefined;
  const { metadata: given, status: _, ...content } = body;
  const metadata = (given ?? {}) as Partial<ObjectName> & { readonly labels?: Labels };
  const name = metadata.name ?? NAME;
  const labels = {
    ...metadata.labels,
    ...labelsFor(hook.objectSelector),
    ...(kind === Namespace && labelsFor(hook.namespaceSelector)),
  };
  if (!matcherFor(hook.objectSelector)(labels)) return undefined;
  if (kind.scope === "Cluster") return { kind, object: { ...content, metadata: { name, labels } as ObjectName } };
  const selects = matcherFor(hook.namespaceSelector);
  const namespace = [metadata.namespace ?? "default", ...inventory.namespaces.keys()].find((each) => {
    const facts = inventory.namespaces.get(each);
    return facts && !facts.deleting && selects(facts.labels);
  });
  return namespace ? { kind, object: { ...content, metadata: { namespace, name, labels } as ObjectName } } : undefined;
}

/** The labels that a selector asks for. */
export function labelsFor(selector: Selector): Labels {
  const wanted = parseSelector(formatSelector(selector)).matchExpressions.filter(({ operator }) =>
    ["In", "Exists"].includes(operator),
  );
  return Object.fromEntries(wanted.map(({ key, values: [value = "true"] }) => [key, value]));
}
