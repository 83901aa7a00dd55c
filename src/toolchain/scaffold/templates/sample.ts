import { stringify } from "yaml";
import { dashed } from "../names.ts";

/** A file that holds one valid object with no namespace, which tests apply. */
export interface Sample {
  /** From the project's root. */
  readonly path: string;
  /** The object's name. */
  readonly name: string;
}

export const SAMPLES: string = "samples";

export function sampleOf(kind: string): Sample {
  return { path: `${SAMPLES}/${dashed(kind)}.yaml`, name: `${kind.toLowerCase()}-sample` };
}

export function sampleText(apiVersion: string, kind: string, body: object): string {
  // kubectl reads YAML 1.1, where a bare `On` or `No` is a boolean.
  return stringify(
    { apiVersion, kind, metadata: { name: sampleOf(kind).name }, ...body },
    { compat: "yaml-1.1", aliasDuplicateObjects: false },
  );
}
