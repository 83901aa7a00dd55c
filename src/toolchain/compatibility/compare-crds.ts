import { sameJson } from "../../runtime/json.ts";
import { compareSchemas } from "./compare-schemas.ts";
import { ANYTHING, type Definition } from "./definitions.ts";

/** A change that would break stored objects or existing clients. */
export interface Break {
  /** The kind, and then the version and the field as far as they apply: `WebApp/v1/spec.replicas`. */
  readonly path: string;
  readonly why: string;
}

type Version = Definition["spec"]["versions"][number];

/** Every way in which going from the `old` CRDs to the `next` ones breaks something. */
export function compareCrds(old: readonly Definition[], next: readonly Definition[]): Break[] {
  return old.flatMap((before): Break[] => {
    const { kind } = before.spec.names;
    const after = next.find(({ metadata }) => metadata.name === before.metadata.name);
    if (!after) {
      return [{ path: kind, why: `the CRD ${before.metadata.name} is gone, so nothing looks after its objects` }];
    }
    const stored = before.status?.storedVersions ?? [];
    const versions = before.spec.versions.flatMap((version) => {
      const successor = after.spec.versions.find(({ name }) => name === version.name);
      return versionBreaks(
        `${kind}/${version.name}`,
        version,
        successor,
        version.storage || stored.includes(version.name),
      );
    });
    return [...identityBreaks(before, after).map((why) => ({ path: kind, why })), ...versions];
  });
}

function identityBreaks({ spec: old }: Definition, { spec: next }: Definition): string[] {
  const namesOf = ({ kind, listKind = `${kind}List`, singular = kind.toLowerCase() }: typeof old.names) => ({
    kind,
    listKind,
    singular,
  });
  const [before, after] = [namesOf(old.names), namesOf(next.names)];
  const renamed = (["kind", "listKind", "singular"] as const).find((key) => before[key] !== after[key]);
  const lost = (key: "shortNames" | "categories"): string[] =>
    (old.names[key] ?? []).filter((name) => !next.names[key]?.includes(name));
  return [
    old.scope !== next.scope && `its scope changes from ${old.scope} to ${next.scope}, which the API server refuses`,
    renamed && `its ${renamed} changes from ${before[renamed]} to ${after[renamed]}, and clients use the old name`,
    ...lost("shortNames").map((name) => `the short name ${name} is gone, so "kubectl get ${name}" fails`),
    ...lost("categories").map((name) => `it leaves the category ${name}, so "kubectl get ${name}" misses it`),
    old.preserveUnknownFields && "it no longer keeps unknown fields, so stored ones are dropped",
  ].filter((why) => typeof why === "string");
}

function versionBreaks(path: string, old: Version, next: Version | undefined, isStored: boolean): Break[] {
  if (!next) {
    if (isStored) return [{ path, why: "the version is gone while objects are stored at it. Keep it in versions" }];
    return old.served
      ? [{ path, why: "the version is gone, so its clients get 404. First give it served: false" }]
      : [];
  }
  const [before, after] = [old.subresources ?? {}, next.subresources ?? {}];
  const selectable = (next.selectableFields ?? []).map(({ jsonPath }) => jsonPath);
  const moved = Object.entries(before.scale ?? {}).some(([key, value]) => !sameJson(after.scale?.[key], value));
  const forClients = [
    !next.served && "the version is no longer served, so its clients get 404",
    before.status && !after.status && "the status subresource is gone, so writes to it get 404",
    !before.status &&
      after.status &&
      old.schema.openAPIV3Schema.properties?.status &&
      "the status becomes a subresource, so a status that is written with the object is ignored",
    before.scale && !after.scale && "the scale subresource is gone, so kubectl scale and autoscalers fail",
    after.scale && moved && "the scale subresource changes its fields, so autoscalers read or set something else",
    ...(old.selectableFields ?? [])
      .filter(({ jsonPath }) => !selectable.includes(jsonPath))
      .map(({ jsonPath }) => `${jsonPath} is no longer selectable, so lists by it are refused`),
  ].filter((why) => typeof why === "string");
  const fields = compareSchemas(contentOf(old), contentOf(next));
  return [
    ...(old.served ? forClients : []).map((why) => ({ path, why })),
    ...(old.served || isStored ? fields : []).map(({ field, why }) => ({
      path: field ? `${path}/${field}` : path,
      why,
    })),
  ];
}

/** The API server looks after these three itself, whatever the schema says. */
function contentOf({ schema: { openAPIV3Schema: root } }: Version): Version["schema"]["openAPIV3Schema"] {
  const always = { apiVersion: { type: "string" }, kind: { type: "string" }, metadata: ANYTHING };
  return { ...root, properties: { ...root.properties, ...always } };
}
