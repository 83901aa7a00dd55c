import type { Column, ColumnType } from "../columns.ts";
import type { KindDefinition } from "../define-kind.ts";
import type { OpenApiSchema } from "../open-api.ts";
import { refuse } from "./place.ts";

export interface PrinterColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly jsonPath: string;
  readonly description?: string | undefined;
  readonly priority?: number | undefined;
}

const READY = { condition: "Ready", description: "Whether the object is as its spec asks." };
const AGE = "metadata.creationTimestamp";

const METADATA_TYPES: Readonly<Record<string, ColumnType>> = {
  "metadata.name": "string",
  "metadata.namespace": "string",
  "metadata.uid": "string",
  "metadata.generation": "integer",
  "metadata.creationTimestamp": "date",
  "metadata.deletionTimestamp": "date",
};

/** The author's columns in their order, then Ready and Age unless one of them has that heading or shows that value. */
export function printerColumns({ columns, managesStatus }: KindDefinition, root: OpenApiSchema): PrinterColumn[] {
  const own = Object.entries(columns).map(([name, column]) => printerColumn(name, column, root));
  const usual = [...(managesStatus ? [printerColumn("Ready", READY, root)] : []), printerColumn("Age", AGE, root)];
  const isPlaced = ({ name, jsonPath }: PrinterColumn): boolean =>
    own.some((each) => each.name.toLowerCase() === name.toLowerCase() || each.jsonPath === jsonPath);
  return [...own, ...usual.filter((column) => !isPlaced(column))];
}

/** The schema at a dotted path, if there is a field there. */
export function schemaAt(root: OpenApiSchema, path: string): OpenApiSchema | undefined {
  let schema: OpenApiSchema | undefined = root;
  for (const name of path.split(".")) schema = schema?.properties?.[name] ?? schema?.additionalProperties;
  return schema;
}

function printerColumn(name: string, given: Column, root: OpenApiSchema): PrinterColumn {
  const column: Exclude<Column, string> = typeof given === "string" ? { path: given } : given;
  const place = { path: `columns.${name}` };
  if (name.trim() === "") refuse(place, "a column needs a heading");
  const common = { name, description: column.description, priority: column.wide ? 1 : undefined };
  if ("jsonPath" in column) {
    if (!column.jsonPath.startsWith(".")) refuse(place, `a JSONPath starts with a dot: .${column.jsonPath}`);
    return { ...common, type: column.type, jsonPath: column.jsonPath };
  }
  if ("condition" in column) {
    if (!root.properties?.status) refuse(place, "a kind with status: false has no conditions to show");
    const jsonPath = `.status.conditions[?(@.type==${JSON.stringify(column.condition)})].${column.show ?? "status"}`;
    return { ...common, type: "string", jsonPath };
  }

  const { path } = column;
  const [, map, key] = /^(metadata\.(?:labels|annotations))\.(.+)$/.exec(path) ?? [];
  if (key) return { ...common, type: "string", jsonPath: `.${map}.${key.replaceAll(".", "\\.")}` };
  const schema = schemaAt(root, path);
  const type = METADATA_TYPES[path] ?? (schema && typeOf(schema));
  if (!type)
    refuse(place, `${path} is not a string, number or boolean field. For anything else use { jsonPath, type }`);
  return { ...common, description: column.description ?? schema?.description, type, jsonPath: `.${path}` };
}

function typeOf({ type, format, ...rest }: OpenApiSchema): ColumnType | undefined {
  if (rest["x-kubernetes-int-or-string"]) return "string";
  if (type === "object" || type === "array") return undefined;
  return format === "date-time" ? "date" : type;
}
