import { canonicalJson } from "../src/runtime/json.ts";
import type { Crd } from "../src/schema/crd/index.ts";
import type { OpenApiSchema, Rule } from "../src/schema/open-api.ts";
import { QUANTITY } from "../src/schema/quantity.ts";

/** Schemas that are named where they appear, and not spelled out. */
export type Shapes = Readonly<Record<string, () => OpenApiSchema>>;

interface Row {
  /** From the root, such as `spec.roles[].name`. */
  readonly path: string;
  readonly schema: OpenApiSchema;
  readonly isRequired: boolean;
}

type Namer = (schema: OpenApiSchema) => string | undefined;

/** The Markdown that describes each CRD's stored version: a table for each object, with its rules below. */
export function describeCrds(crds: readonly Crd[], shapes: Shapes): string {
  const signatureOf = ({ properties }: OpenApiSchema): string => canonicalJson(properties ?? null);
  const names = new Map(Object.entries(shapes).map(([name, shape]) => [signatureOf(shape()), name]));
  const nameOf: Namer = (schema) => schema.properties && names.get(signatureOf(schema));
  return crds.flatMap((crd) => describeCrd(crd, nameOf)).join("\n\n");
}

function describeCrd({ spec: { group, names, scope, versions } }: Crd, nameOf: Namer): string[] {
  const version = versions.find(({ storage }) => storage);
  if (!version) throw new Error(`${names.kind} has no stored version`);
  const root = version.schema.openAPIV3Schema;
  const facts = [
    code(`${group}/${version.name}`),
    scope === "Namespaced" ? "namespaced" : "cluster-scoped",
    ...(names.shortNames ?? []).map((name) => `short name ${code(name)}`),
  ];
  const parts = rowsOf("", root).filter(({ path }) => path === "spec" || path === "status");
  return [
    `## ${names.kind}`,
    `${prose(root.description ?? "")} ${facts.join(", ")}.`.trim(),
    ...rulesOn(root),
    ...parts.flatMap((part) => describeObject(names.kind, part, nameOf)),
  ];
}

function rowsOf(path: string, { properties = {}, required = [] }: OpenApiSchema): Row[] {
  return Object.entries(properties).map(([name, schema]) => ({
    path: path ? `${path}.${name}` : name,
    schema,
    isRequired: required.includes(name),
  }));
}

/** What a list or a map holds in the end, or else the field itself. */
function innermost(row: Row): Row {
  const { items, additionalProperties } = row.schema;
  const schema = items ?? additionalProperties;
  return schema ? innermost({ ...row, path: row.path + (items ? "[]" : ".*"), schema }) : row;
}

function describeObject(kind: string, field: Row, nameOf: Namer): string[] {
  const { path, schema } = innermost(field);
  if (!schema.properties || nameOf(schema)) return [];
  const rows = rowsOf(path, schema);
  const table = rows.map((row) => {
    const { default: usual, description = "" } = row.schema;
    const fallback = usual === undefined ? "" : code(JSON.stringify(usual));
    const cells = [
      code(row.path.slice(path.length + 1)),
      typeOf(row.schema, nameOf, anchorOf(`${kind} ${innermost(row).path}`)),
      row.isRequired && usual === undefined ? "required" : fallback,
      prose(description),
      limitsOn(row.schema).join("<br>"),
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  return [
    `### ${kind} ${code(path)}`,
    ["| Field | Type | Default | Meaning | Limits |", "|---|---|---|---|---|", ...table].join("\n"),
    ...rulesOn(schema),
    ...rows.flatMap((row) => describeObject(kind, row, nameOf)),
  ];
}

function typeOf(schema: OpenApiSchema, nameOf: Namer, anchor: string): string {
  if (schema.items) return `list of ${typeOf(schema.items, nameOf, anchor)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties, nameOf, anchor)}`;
  if (schema.properties) return nameOf(schema) ? `Kubernetes ${nameOf(schema)}` : `[object](#${anchor})`;
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(", ");
  if (schema["x-kubernetes-int-or-string"])
    return schema.pattern === QUANTITY.source ? "quantity" : "integer or string";
  return schema.format === "date-time" ? "time" : (schema.type ?? "any");
}

/** An object's own limits are in its section. */
function limitsOn(schema: OpenApiSchema): string[] {
  if (schema.properties) return [];
  const isQuantity = schema.pattern === QUANTITY.source;
  const keys = schema["x-kubernetes-list-map-keys"];
  const inner = schema.items ?? schema.additionalProperties;
  const limits = [
    range(schema.minimum, schema.maximum, "", schema),
    isQuantity ? "" : range(schema.minLength, schema.maxLength, " characters"),
    range(schema.minItems, schema.maxItems, " items"),
    range(schema.minProperties, schema.maxProperties, " entries"),
    keys ? `one for each ${keys.map(code).join(" and ")}` : "",
    schema["x-kubernetes-list-type"] === "set" ? "no repeats" : "",
    ...[schema, ...(schema.allOf ?? [])].map(({ pattern }) =>
      pattern && !isQuantity ? `matches ${code(pattern)}` : "",
    ),
    ...(schema["x-kubernetes-validations"] ?? []).map((rule) => `rule: ${messageOf(rule)}`),
    ...(inner ? limitsOn(inner).map((limit) => `each: ${limit}`) : []),
  ];
  return limits.filter(Boolean);
}

function range(from: number | undefined, to: number | undefined, unit: string, open: OpenApiSchema = {}): string {
  // zod bounds every integer by what JavaScript can hold, which tells a reader nothing.
  const [least, most] = [from, to].map((bound) =>
    Math.abs(bound ?? 0) === Number.MAX_SAFE_INTEGER ? undefined : bound,
  );
  const bounds = [
    least === undefined ? "" : `${open.exclusiveMinimum ? "above" : "at least"} ${least}`,
    most === undefined ? "" : `${open.exclusiveMaximum ? "below" : "at most"} ${most}`,
  ].filter(Boolean);
  return bounds.length > 0 ? bounds.join(", ").replace(/^at least (\S+), at most/, "$1 to") + unit : "";
}

function rulesOn(schema: OpenApiSchema): string[] {
  const lines = (schema["x-kubernetes-validations"] ?? []).map(
    (rule) => `- ${rule.fieldPath ? `${code(rule.fieldPath.replace(/^\./, ""))}: ` : ""}${messageOf(rule)}`,
  );
  return lines.length > 0 ? ["Rules, by what a refusal says:", lines.join("\n")] : [];
}

function messageOf({ message, rule }: Rule): string {
  return message === undefined ? code(rule) : prose(message);
}

function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** Descriptions are plain text, in which a cron line's stars must not turn into emphasis. */
function prose(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\*<>[\]`~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** As GitHub makes it of a heading. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
}
