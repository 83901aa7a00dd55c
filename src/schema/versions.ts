import { copyJson, isJsonObject, type JsonObject } from "../runtime/json.ts";
import { agreed, type Variant, withBlanks } from "./blanks.ts";
import type { CustomKind } from "./define-kind.ts";
import type { DeepReadonly } from "./object.ts";

type Edits = Readonly<Record<string, string | undefined>>;

/** What a conversion is given. The object may not be stored yet, so it can lack the rest of its metadata. */
type Source<Stored> = DeepReadonly<
  Stored & { metadata: { name?: string; namespace?: string; labels?: Edits; annotations?: Edits } }
>;

/** Labels and annotations are laid over the object's own, and `undefined` removes one. Without a status, it is kept. */
type Converted<Stored> = DeepReadonly<Stored> & {
  readonly metadata?: { readonly labels?: Edits; readonly annotations?: Edits };
};

type StoredOf<K> = K extends CustomKind ? NonNullable<K["~shape"]>["stored"] : never;

interface Serving {
  /** `false` keeps the version for stored objects only: clients can no longer ask for it. */
  readonly served?: boolean;
  /** The warning that clients of this version get. */
  readonly deprecated?: string;
}

/** Another version of a kind, and the way to and from the one that is stored. Both functions must be pure. */
export interface VersionOptions<K, Stored> extends Serving {
  /** From a `defineKind` of its own, with the same group and kind. */
  readonly kind: K;
  readonly toStorage: (object: Source<StoredOf<K>>) => Converted<Stored>;
  readonly fromStorage: (object: Source<Stored>) => Converted<StoredOf<K>>;
}

/** The same with its types erased. */
export interface Version extends Serving {
  readonly kind: CustomKind;
  readonly toStorage: (object: never) => unknown;
  readonly fromStorage: (object: never) => unknown;
}

export function hasVersions({ definition }: CustomKind): boolean {
  return definition.versions.length > 0;
}

export function problemWithVersions(storage: CustomKind): string | undefined {
  const seen = new Set([storage.version]);
  for (const { kind, deprecated } of storage.definition.versions) {
    const differs = (["group", "kind", "plural", "scope"] as const).find((field) => kind[field] !== storage[field]);
    if (differs) return `${kind.version} has the ${differs} ${kind[differs]}, and must have ${storage[differs]}`;
    if (seen.has(kind.version)) return `${kind.version} is there twice`;
    if (hasVersions(kind)) return `${kind.version} has versions of its own. List them all on the stored version`;
    if (deprecated !== undefined && !/^[ -~]{1,256}$/.test(deprecated)) {
      return `the deprecation warning of ${kind.version} must be 1 to 256 printable ASCII characters`;
    }
    seen.add(kind.version);
  }
  return undefined;
}

/** The object at another version of its kind, by way of the stored one. Throws what a conversion throws. */
export function convertObject(storage: CustomKind, object: JsonObject, apiVersion: string): JsonObject {
  const versionAt = (wanted: unknown): Version | undefined => {
    const found = storage.definition.versions.find(({ kind }) => kind.apiVersion === wanted);
    if (found || wanted === storage.apiVersion) return found;
    throw new Error(
      `this operator knows no ${String(wanted).slice(0, 320)} of ${storage.kind}. Is it older than the CRD?`,
    );
  };
  const [from, to] = [versionAt(object.apiVersion), versionAt(apiVersion)];
  if (from === to) return object;
  const stored = from ? step(object, from.kind, storage, from.toStorage) : object;
  return to ? step(stored, storage, to.kind, to.fromStorage) : stored;
}

function step(object: JsonObject, from: CustomKind, to: CustomKind, convert: Version["toStorage"]): JsonObject {
  let result: unknown;
  try {
    result = convert(copyJson(object) as never);
  } catch {
    // Server-side apply converts objects with fields taken out, required ones too, to learn who owns what.
    const withGapsFilled = (variant: Variant): unknown =>
      convert(copyJson({ ...object, spec: withBlanks(from.definition.spec, object.spec, variant) }) as never);
    const certain = fieldsOf(agreed(withGapsFilled(0), withGapsFilled(1)));
    result = { ...certain, spec: certain.spec ?? {} };
  }
  if (!isJsonObject(result) || result instanceof Promise) {
    throw new TypeError(
      `the conversion from ${from.version} to ${to.version} must return { spec }, and cannot be async`,
    );
  }
  const [metadata, edits] = [fieldsOf(object.metadata), fieldsOf(result.metadata)];
  const edited = (field: string): unknown => {
    const map = { ...fieldsOf(metadata[field]), ...fieldsOf(edits[field]) };
    return Object.values(map).some((value) => value !== undefined) ? map : undefined;
  };
  const { observedGeneration, conditions } = fieldsOf(object.status);
  const status = copyJson({ ...fieldsOf(result.status ?? object.status), observedGeneration, conditions });
  return copyJson({
    apiVersion: to.apiVersion,
    kind: to.kind,
    metadata: { ...metadata, labels: edited("labels"), annotations: edited("annotations") },
    spec: result.spec,
    status: object.status !== undefined || Object.keys(status).length > 0 ? status : undefined,
  });
}

function fieldsOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
