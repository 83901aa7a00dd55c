import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf, type InstallOptions } from "../tools/cache.ts";
import type { DebianRelease } from "../tools/debian.ts";
import { type Image, UnknownImageError } from "./image.ts";
import { canonicalReference, KNOWN_IMAGES, knownImage } from "./known.ts";
import { stockImage } from "./stock.ts";

export interface StoredImage {
  readonly version: 1;
  readonly image: Image;
  /** Where further packages for it must come from. */
  readonly release: DebianRelease;
}

/** The file that says what a reference stands for in `store`, one cluster's folder of loaded images. */
export function tagFile(store: string, reference: string): string {
  return join(store, `${digestOf(canonicalReference(reference))}.json`);
}

/** The image that was loaded under this reference, or else the known one, built if need be. */
export async function pullImage(store: string, reference: string, options: InstallOptions): Promise<StoredImage> {
  const file = tagFile(store, reference);
  if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8")) as StoredImage;
  const known = knownImage(reference);
  if (!known) throw new UnknownImageError(`The local cluster has no image "${reference}". It has ${KNOWN_IMAGES}.`);
  return { version: 1, image: await stockImage(known, options), release: known.release };
}
