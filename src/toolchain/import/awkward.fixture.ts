const text = { type: "string" };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });

export function crdOf(group, kind, versions, scope = "Namespaced") {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural }, versions },
  };
}

export function versionOf(name, root, rest = {}) {
  return { name, served: true, storage: true, schema: { openAPIV3Schema: root }, ...rest };
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
const HOSTILE = "Ends */ throw new Error('ran'); /* `${process.exit(3)}` \u2028 <b>\n@ts-expect-error";

const spec = object(
  {
    size: { type: "integer", description: HOSTILE },
    mode: { type: "string", enum: ["fast", 'sl"ow */'], default: "fast", description: "@ts-expect-error" },
    port: { "x-kubernetes-int-or-string": true, anyOf: [{ type: "integer" }, text] },
    note: { ...text, nullable: true },
    gaps: { type: "array", items: { ...text, nullable: true } },
    anything: { "x-kubernetes-preserve-unknown-fields": true },
    blob: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
    loose: object({ known: text }, { "x-kubernetes-preserve-unknown-fields": true }),
    free: { type: "object", additionalProperties: true },
    template: { type: "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
    pools: { type: "object", additionalProperties: object({ weight: { type: "number", default: 1 } }) },
    limits: object({ cpu: { ...text, default: "1" } }, { default: { cpu: "2" } }),
    "a.b/c-d": object({ "1st": text }),
    aBCD: object({ second: text }),
    "": object({ 名前: text }),
    class: text,
    ["__proto__"]: text,
  },
  { required: ["size"] },
);

const root = object(
  {
    apiVersion: text,
    kind: text,
    metadata: { type: "object" },
    spec,
    status: object({ phase: text }),
    body: object({ a: text }),
  },
  { description: HOSTILE, required: ["spec"] },
);

export const GROUP = "import.example.com";

/** CRDs that the API server accepts, with all that makes one hard to type. */
export const AWKWARD = [
  crdOf(GROUP, "Gadget", [
    versionOf("v1alpha1", root, { served: false, storage: false }),
    versionOf("v1beta1", object({ spec: object({ size: { type: "integer" } }) }), { storage: false, deprecated: true }),
    versionOf("v1", root, { subresources: { status: {} } }),
  ]),
  crdOf(GROUP, "Record", [versionOf("v1", { type: "object", "x-kubernetes-preserve-unknown-fields": true })]),
  crdOf(
    GROUP,
    "Readonly",
    [versionOf("v1", object({ array: object({ of: { type: "array", items: spec } }) }))],
    "Cluster",
  ),
];
