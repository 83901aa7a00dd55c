import type { Kind } from "../schema/kind.ts";
import type { KubernetesObject } from "../schema/object.ts";
import { isNewer } from "./resource-version.ts";

const LIMIT_BYTES: number = 16 * 1024 * 1024;

/** Clusters hold many large Secrets and ConfigMaps, and an operator needs few: they are watched as metadata. */
export function isFetchedOnDemand({ apiVersion, kind }: Kind): boolean {
  return apiVersion === "v1" && (kind === "Secret" || kind === "ConfigMap");
}

/** The whole objects that were last used, up to a total size. */
export class Bodies {
  /** By UID, from the least to the most recently used. */
  readonly #entries: Map<string, { readonly object: KubernetesObject; readonly bytes: number }> = new Map();
  readonly #limitBytes: number;
  #bytes = 0;

  constructor(limitBytes: number = LIMIT_BYTES) {
    this.#limitBytes = limitBytes;
  }

  /** The whole object, if we have it at this version or a later one. */
  get({ metadata }: KubernetesObject): KubernetesObject | undefined {
    const entry = this.#entries.get(metadata.uid);
    if (!entry || isNewer(metadata.resourceVersion, entry.object.metadata.resourceVersion)) return undefined;
    this.#entries.delete(metadata.uid);
    this.#entries.set(metadata.uid, entry);
    return entry.object;
  }

  put(object: KubernetesObject): void {
    if (this.get(object)) return;
    this.delete(object.metadata.uid);
    const bytes = JSON.stringify(object).length;
    this.#entries.set(object.metadata.uid, { object, bytes });
    this.#bytes += bytes;
    for (const uid of this.#entries.keys()) {
      if (this.#bytes <= this.#limitBytes) break;
      this.delete(uid);
    }
  }

  delete(uid: string): void {
    this.#bytes -= this.#entries.get(uid)?.bytes ?? 0;
    this.#entries.delete(uid);
  }
}
