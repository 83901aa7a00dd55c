import { z } from "zod";
import { sameJson } from "../../runtime/json.ts";
import { readObjects } from "../packaging/read-objects.ts";

/** What is compared of a schema. An old CRD may come from any tool, so its shape is checked. */
const SCHEMA = z.object({
  type: z.string().optional(),
  format: z.string().optional(),
  pattern: z.string().optional(),
  default: z.unknown().optional(),
  nullable: z.boolean().optional(),
  enum: z.array(z.unknown()).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  exclusiveMinimum: z.boolean().optional(),
  exclusiveMaximum: z.boolean().optional(),
  multipleOf: z.number().optional(),
  minLength: z.number().optional(),
  maxLength: z.number().optional(),
  minItems: z.number().optional(),
  maxItems: z.number().optional(),
  minProperties: z.number().optional(),
  maxProperties: z.number().optional(),
  required: z.array(z.string()).optional(),
  allOf: z.array(z.unknown()).optional(),
  anyOf: z.array(z.unknown()).optional(),
  "x-kubernetes-int-or-string": z.boolean().optional(),
  "x-kubernetes-embedded-resource": z.boolean().optional(),
  "x-kubernetes-preserve-unknown-fields": z.boolean().optional(),
  "x-kubernetes-list-type": z.string().optional(),
  "x-kubernetes-list-map-keys": z.array(z.string()).optional(),
  "x-kubernetes-map-type": z.string().optional(),
  "x-kubernetes-validations": z
    .array(z.object({ rule: z.string(), optionalOldSelf: z.boolean().optional() }))
    .optional(),
});

export interface Schema extends z.output<typeof SCHEMA> {
  readonly items?: Schema | undefined;
  readonly properties?: Readonly<Record<string, Schema>> | undefined;
  readonly additionalProperties?: Schema | undefined;
}

/** Any JSON value, kept as it is. */
export const ANYTHING: Schema = { "x-kubernetes-preserve-unknown-fields": true, nullable: true };

const TREE: z.ZodType<Schema> = z.lazy(() =>
  SCHEMA.extend({
    items: TREE.optional(),
    properties: z.record(z.string(), TREE).optional(),
    additionalProperties: z.preprocess((value) => (value === true ? ANYTHING : value || undefined), TREE.optional()),
  }),
);

const WORDS = z.array(z.string()).nullish();
const DEFINITION = z.object({
  apiVersion: z.literal("apiextensions.k8s.io/v1"),
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    scope: z.enum(["Namespaced", "Cluster"]),
    preserveUnknownFields: z.boolean().optional(),
    names: z.object({
      kind: z.string(),
      listKind: z.string().optional(),
      singular: z.string().optional(),
      shortNames: WORDS,
      categories: WORDS,
    }),
    versions: z
      .array(
        z.object({
          name: z.string(),
          served: z.boolean(),
          storage: z.boolean(),
          schema: z.object({ openAPIV3Schema: TREE }),
          selectableFields: z.array(z.object({ jsonPath: z.string() })).optional(),
          subresources: z
            .object({ status: z.object({}).nullish(), scale: z.record(z.string(), z.string()).optional() })
            .optional(),
        }),
      )
      .min(1),
  }),
  status: z.object({ storedVersions: WORDS }).nullish(),
});

/** What is compared of a CRD. */
export type Definition = z.output<typeof DEFINITION>;

export function definitionOf(crd: unknown, source: string = "A CRD"): Definition {
  const { data, error } = DEFINITION.safeParse(crd);
  if (data) return data;
  const [issue] = error.issues;
  throw new Error(`${source} is not a valid CRD: ${issue?.path.join(".")}: ${issue?.message}`);
}

/** The CRDs in these files and folders. Throws if one has none, since nothing could then be found wrong. */
export async function readDefinitions(paths: readonly string[]): Promise<Definition[]> {
  const found = new Map<string, { readonly file: string; readonly definition: Definition }>();
  for (const path of paths) {
    const objects = await readObjects(path, ["CustomResourceDefinition"]);
    if (objects.length === 0) throw new Error(`${path} holds no CustomResourceDefinition to compare with`);
    for (const { file, object } of objects) {
      const definition = definitionOf(object, file);
      const { name } = definition.metadata;
      const earlier = found.get(name);
      if (!earlier) found.set(name, { file, definition });
      else if (!sameJson(earlier.definition.spec, definition.spec)) {
        throw new Error(`${earlier.file} and ${file} define ${name} differently. Name the one to compare with.`);
      }
    }
  }
  return [...found.values()].map(({ definition }) => definition);
}
