import { copyJson } from "../../runtime/json.ts";
import type { CustomKind, KindDefinition } from "../define-kind.ts";
import type { Scope } from "../kind.ts";
import type { OpenApiSchema } from "../open-api.ts";
import { SchemaError } from "../schema-error.ts";
import type { Version } from "../versions.ts";
import { refuse } from "./place.ts";
import { type PrinterColumn, printerColumns, schemaAt } from "./printer-columns.ts";
import { rootSchemaFor } from "./root-schema.ts";

export { SchemaError };

interface ScalePaths {
  readonly specReplicasPath: string;
  readonly statusReplicasPath: string;
  readonly labelSelectorPath?: string | undefined;
}

interface CrdVersion {
  readonly name: string;
  readonly served: boolean;
  readonly storage: boolean;
  readonly deprecated?: boolean | undefined;
  readonly deprecationWarning?: string | undefined;
  readonly additionalPrinterColumns: readonly PrinterColumn[];
  readonly subresources?:
    | { readonly status: Record<string, never>; readonly scale?: ScalePaths | undefined }
    | undefined;
  readonly schema: { readonly openAPIV3Schema: OpenApiSchema };
}

/** A CustomResourceDefinition, ready to apply. */
export interface Crd {
  readonly apiVersion: "apiextensions.k8s.io/v1";
  readonly kind: "CustomResourceDefinition";
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly group: string;
    readonly names: {
      readonly kind: string;
      readonly listKind: string;
      readonly plural: string;
      readonly singular: string;
      readonly shortNames?: readonly string[] | undefined;
      readonly categories?: readonly string[] | undefined;
    };
    readonly scope: Scope;
    readonly versions: readonly CrdVersion[];
  };
}

/** The CRD of a kind, as plain JSON. Throws a `SchemaError` that names the field if a CRD cannot express the kind. */
export function crdFor({ group, version, kind, plural, scope, definition }: CustomKind): Crd {
  const { shortNames, categories } = definition;
  try {
    const crd: Crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        names: {
          kind,
          listKind: `${kind}List`,
          plural,
          singular: kind.toLowerCase(),
          shortNames: shortNames.length > 0 ? shortNames : undefined,
          categories: categories.length > 0 ? categories : undefined,
        },
        scope,
        versions: [versionFor(version, definition, true), ...definition.versions.map(otherVersion)],
      },
    };
    // The copy has no undefined fields, and no shared objects for YAML to write as aliases.
    return copyJson(crd);
  } catch (error) {
    throw error instanceof SchemaError ? new SchemaError(error.field, error.problem, kind) : error;
  }
}

function otherVersion({ kind, served = true, deprecated }: Version): CrdVersion {
  try {
    const warning = deprecated ? { deprecated: true, deprecationWarning: deprecated } : {};
    return { ...versionFor(kind.version, kind.definition, false), served, ...warning };
  } catch (error) {
    throw error instanceof SchemaError ? new SchemaError(`${error.field} of ${kind.version}`, error.problem) : error;
  }
}

function versionFor(name: string, definition: KindDefinition, storage: boolean): CrdVersion {
  const root = rootSchemaFor(definition);
  const scale = scalePaths(definition, root);
  return {
    name,
    served: true,
    storage,
    additionalPrinterColumns: printerColumns(definition, root),
    subresources: definition.managesStatus ? { status: {}, scale } : undefined,
    schema: { openAPIV3Schema: root },
  };
}

function scalePaths({ scale }: KindDefinition, root: OpenApiSchema): ScalePaths | undefined {
  if (!scale) return undefined;
  const checked = (option: string, path: string, type: string, under: string): string => {
    if (path.startsWith(under) && schemaAt(root, path)?.type === type) return `.${path}`;
    const wanted = type === "integer" ? "z.int()" : "z.string()";
    return refuse({ path: `scale.${option}` }, `${path} must be a ${wanted} field of the ${under || "spec or status"}`);
  };
  return {
    specReplicasPath: checked("spec", scale.spec, "integer", "spec"),
    statusReplicasPath: checked("status", scale.status, "integer", "status"),
    labelSelectorPath: scale.selector && checked("selector", scale.selector, "string", ""),
  };
}
