import type { z } from "zod";
import type { Column, ColumnPath, PathTo } from "./columns.ts";
import { type Kind, kindAt, type Scope } from "./kind.ts";
import { isDnsLabel, isDnsSubdomain, isServiceName } from "./names.ts";
import type { Condition } from "./object.ts";
import type { Rule } from "./open-api.ts";
import { SchemaError } from "./schema-error.ts";
import { problemWithVersions, type Version, type VersionOptions } from "./versions.ts";

/** The fields behind `kubectl scale` and autoscalers. */
interface Scale<Count = string, Text = string> {
  /** The number of replicas wanted. */
  readonly spec: Count & `spec.${string}`;
  /** The number there is. */
  readonly status: Count & `status.${string}`;
  /** The pods' label selector as text, which a HorizontalPodAutoscaler needs. */
  readonly selector?: Text;
}

/** What one version of a kind looks like. */
export interface KindDefinition {
  readonly description: string | undefined;
  readonly spec: z.ZodType;
  /** The author's own status fields. */
  readonly status: z.ZodObject | undefined;
  /** Whether it has a status, with `observedGeneration` and `conditions` that its controller keeps. */
  readonly managesStatus: boolean;
  readonly rules: readonly Rule[];
  readonly columns: Readonly<Record<string, Column>>;
  readonly scale: Scale | undefined;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  /** The other versions, if this is the stored one. */
  readonly versions: readonly Version[];
}

/** A kind made by `defineKind`. */
export interface CustomKind<
  ApiVersion extends string = string,
  Name extends string = string,
  S extends Scope = Scope,
  Stored = unknown,
  Written = Stored,
  Draft = unknown,
> extends Kind<ApiVersion, Name, S, Stored, Written> {
  readonly definition: KindDefinition;
  /** Never set at run time. */
  readonly "~draft"?: { readonly status: Draft };
}

/** The status fields that a controller of `K` may set: `never` for built-in kinds and with `status: false`. */
export type StatusDraft<K extends Kind> = K extends CustomKind ? NonNullable<K["~draft"]>["status"] : never;

type StatusOption = z.ZodObject | false | undefined;

type DraftFor<Status> = Status extends z.ZodObject
  ? Partial<z.output<Status>>
  : Status extends false
    ? never
    : Record<never, never>;

type StoredFor<Spec extends z.ZodType, Status> = Status extends false
  ? { spec: z.output<Spec> }
  : { spec: z.output<Spec>; status?: DraftFor<Status> & { observedGeneration?: number; conditions?: Condition[] } };

type WrittenFor<Spec extends z.ZodType> =
  Record<never, never> extends z.input<Spec> ? { spec?: z.input<Spec> } : { spec: z.input<Spec> };

interface KindOptions<Group, V, Name, S, Spec, Status, Stored, Others> {
  /** A domain that you own, such as `example.com`. */
  readonly group: Group;
  readonly version: V;
  readonly kind: Name;
  /** `Namespaced` unless given. */
  readonly scope?: S;
  /** The English plural of the kind, in lower case, unless given. */
  readonly plural?: string;
  readonly shortNames?: readonly string[];
  /** Groups such as `all`, for `kubectl get all`. */
  readonly categories?: readonly string[];
  /** What `kubectl explain` says of the kind. */
  readonly description?: string;
  readonly spec: Spec;
  /** Fields beside `observedGeneration` and `conditions`, all optional at the top. `false` means no status at all. */
  readonly status?: Status;
  /** CEL rules on the whole object: `self.metadata.name`, `self.spec` and `self.status`. */
  readonly rules?: readonly Rule[];
  /** The columns of `kubectl get`, by heading. Ready and Age follow unless they are placed here. */
  readonly columns?: Readonly<Record<string, Column<ColumnPath<Stored>>>>;
  readonly scale?: Scale<PathTo<Stored, number>, PathTo<Stored, string>>;
  /** The kind's other versions. This one is stored, and the operator converts the others to and from it. */
  readonly versions?: { readonly [Index in keyof Others]: VersionOptions<Others[Index], Stored> };
}

/**
 * Defines a custom kind. The one definition gives its TypeScript types and its CRD.
 *
 * @example
 * const WebApp = defineKind({
 *   group: "example.com",
 *   version: "v1",
 *   kind: "WebApp",
 *   spec: z.object({ replicas: z.int().min(1).default(1) }),
 *   status: z.object({ readyReplicas: z.int() }),
 *   columns: { Replicas: "spec.replicas" },
 * });
 */
export function defineKind<
  const Group extends string,
  const V extends string,
  const Name extends string,
  Spec extends z.ZodType<object>,
  const S extends Scope = "Namespaced",
  Status extends StatusOption = undefined,
  const Others extends readonly CustomKind[] = [],
>(
  options: KindOptions<Group, V, Name, S, Spec, Status, NoInfer<StoredFor<Spec, Status>>, Others>,
): NoInfer<CustomKind<`${Group}/${V}`, Name, S, StoredFor<Spec, Status>, WrittenFor<Spec>, DraftFor<Status>>> {
  const { group, version, kind, scope = "Namespaced" as S, shortNames = [], categories = [] } = options;
  const check = (field: string, value: unknown, valid: (text: string) => boolean, expected: string): void => {
    if (typeof value === "string" && valid(value)) return;
    throw new SchemaError(field, `${JSON.stringify(value)} must be ${expected}`, `defineKind(${kind})`);
  };
  const word = "at most 63 lower-case letters, digits and inner dashes, starting with a letter";
  check("group", group, (text) => isDnsSubdomain(text) && text.includes("."), 'a domain such as "example.com"');
  check("version", version, isServiceName, `${word}, such as "v1alpha1"`);
  check("kind", kind, isKindName, 'a capital and then at most 58 letters and digits, such as "WebApp"');
  check("scope", scope, (text) => text === "Namespaced" || text === "Cluster", '"Namespaced" or "Cluster"');
  const plural = options.plural ?? pluralOf(kind.toLowerCase());
  check("plural", plural, isServiceName, word);
  for (const name of shortNames) check("shortNames", name, isServiceName, word);
  for (const name of categories) check("categories", name, isServiceName, word);

  const definition: KindDefinition = {
    description: options.description,
    spec: options.spec,
    status: options.status || undefined,
    managesStatus: options.status !== false,
    rules: options.rules ?? [],
    columns: options.columns ?? {},
    scale: options.scale,
    shortNames,
    categories,
    versions: (options.versions ?? []) as readonly Version[],
  };
  const located = kindAt<`${Group}/${V}`, Name, S, never>(`${group}/${version}`, kind, plural, scope);
  const defined = Object.freeze({ ...located, definition });
  const problem = problemWithVersions(defined);
  if (problem) throw new SchemaError("versions", problem, `defineKind(${kind})`);
  return defined;
}

export function isCustomKind<K extends Kind>(kind: K): kind is K & CustomKind {
  return "definition" in kind;
}

function isKindName(text: string): boolean {
  return /^[A-Z][A-Za-z0-9]*$/.test(text) && isDnsLabel(`${text.toLowerCase()}list`);
}

export function pluralOf(singular: string): string {
  if (/(s|x|z|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}
