import { type BoundPod, containersOf, type VolumeSpec } from "../pod.ts";
import { fieldOf, resourceOf } from "./downward.ts";
import type { DataKind, ReadData } from "./references.ts";

type Source = NonNullable<NonNullable<VolumeSpec["projected"]>["sources"]>[number];
export type TokenSource = NonNullable<Source["serviceAccountToken"]>;

/** The files of a volume, by relative path. */
export type Projection = ReadonlyMap<string, { readonly data: Buffer; readonly mode: number }>;

export interface ProjectionSources {
  readonly read: ReadData;
  token(source: TokenSource): Promise<string>;
}

/** Secret, ConfigMap and downwardAPI volumes are projected volumes with one source. Other volumes give undefined. */
export function asProjected({ secret, configMap, downwardAPI, projected }: VolumeSpec): VolumeSpec["projected"] {
  if (secret) return { defaultMode: secret.defaultMode, sources: [{ secret: { ...secret, name: secret.secretName } }] };
  if (configMap) return { defaultMode: configMap.defaultMode, sources: [{ configMap }] };
  if (downwardAPI) return { defaultMode: downwardAPI.defaultMode, sources: [{ downwardAPI }] };
  return projected;
}

/** What a projected volume holds now. Throws, in a kubelet's words, if something required is missing. */
export async function project(
  pod: BoundPod,
  { defaultMode = 0o644, sources = [] }: NonNullable<VolumeSpec["projected"]>,
  { read, token }: ProjectionSources,
): Promise<Projection> {
  const files = new Map<string, { data: Buffer; mode: number }>();
  const hasGroup = pod.spec.securityContext?.fsGroup !== undefined;
  const add = (path: string, data: Buffer | string, mode: number = defaultMode): void => {
    files.set(path, { data: Buffer.from(data), mode: hasGroup ? mode | 0o440 : mode });
  };

  async function addEntries(
    kind: DataKind,
    { name = "", items, optional }: NonNullable<Source["secret"]>,
  ): Promise<void> {
    const entries = await read(kind, name);
    if (!entries && !optional) throw new Error(`${kind.toLowerCase()} "${name}" not found`);
    if (!items?.length) for (const [key, data] of entries ?? []) add(key, data);
    for (const { key, path, mode } of items ?? []) {
      const data = entries?.get(key);
      if (data) add(path, data, mode);
      else if (!optional) throw new Error(`references non-existent ${kind.toLowerCase()} key: ${key}`);
    }
  }

  for (const source of sources) {
    if (source.secret) await addEntries("Secret", source.secret);
    if (source.configMap) await addEntries("ConfigMap", source.configMap);
    for (const { path, mode, fieldRef, resourceFieldRef } of source.downwardAPI?.items ?? []) {
      if (fieldRef) add(path, fieldOf(pod, fieldRef.fieldPath), mode);
      if (resourceFieldRef) add(path, resourceOf(pod, resourceFieldRef), mode);
    }
    if (source.serviceAccountToken) {
      const mode = hasGroup || hasOneUser(pod) ? 0o600 : defaultMode;
      add(source.serviceAccountToken.path, await token(source.serviceAccountToken), mode);
    }
  }
  return files;
}

function hasOneUser({ spec }: BoundPod): boolean {
  const users = containersOf(spec).map(
    ({ container }) => container.securityContext?.runAsUser ?? spec.securityContext?.runAsUser,
  );
  return users.every((user) => user !== undefined && user === users[0]);
}
