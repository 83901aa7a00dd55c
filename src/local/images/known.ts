import type { DebianRelease } from "../tools/debian.ts";
import { NODE_VERSION, POSTGRES_VERSIONS } from "../tools/pinned.ts";

/** An image that can be built from packages. */
export interface KnownImage {
  readonly program: "postgres" | "node";
  /** Exact. */
  readonly version: string;
  readonly release: DebianRelease;
}

const REFERENCE: RegExp = /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?$/;

export function isValidReference(reference: string): boolean {
  return reference.length <= 255 && REFERENCE.test(reference);
}

/** One spelling for all those that a container runtime takes as the same image. */
export function canonicalReference(reference: string): string {
  const short = reference.replace(/^(index\.)?docker\.io\//, "").replace(/^library\/(?=[^/]+$)/, "");
  return /:[^/]*$/.test(short) ? short : `${short}:latest`;
}

export function knownImage(reference: string): KnownImage | undefined {
  const name = canonicalReference(reference);
  const release = name.includes("-bookworm") ? "bookworm" : "trixie";
  if (/^node:24(-bookworm|-trixie)?(-slim)?$/.test(name)) return { program: "node", version: NODE_VERSION, release };
  const [, major = "", minor] = /^postgres:(\d\d)(\.(?:0|[1-9]\d?))?(?:-bookworm|-trixie)?$/.exec(name) ?? [];
  const newest = POSTGRES_VERSIONS[major];
  return newest ? { program: "postgres", version: minor ? major + minor : newest, release } : undefined;
}

export const KNOWN_IMAGES: string =
  "postgres:MAJOR[.MINOR][-bookworm|-trixie] for 15 to 18, node:24[-bookworm|-trixie][-slim], and those given to loadImage";
