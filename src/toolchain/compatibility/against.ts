import type { Operator } from "../../operator/define-operator.ts";
import { crdFor } from "../../schema/crd/index.ts";
import { type Break, compareCrds } from "./compare-crds.ts";
import { definitionOf, readDefinitions } from "./definitions.ts";

export interface Verdict {
  /** Those that were not accepted. */
  readonly breaks: readonly Break[];
  readonly notes: readonly string[];
}

/** Compares the operator's CRDs with those in `paths`. A break at one of the `accepted` paths becomes a note. */
export async function checkAgainst(
  paths: readonly string[],
  operator: Operator,
  accepted: readonly string[] = [],
): Promise<Verdict> {
  if (paths.length === 0) return { breaks: [], notes: [] };
  const next = operator.kinds.map((kind) => definitionOf(crdFor(kind)));
  const all = compareCrds(await readDefinitions(paths), next);
  const idle = accepted.filter((path) => !all.some((each) => each.path === path));
  return {
    breaks: all.filter(({ path }) => !accepted.includes(path)),
    notes: [
      ...all.filter(({ path }) => accepted.includes(path)).map(({ path, why }) => `Accepted ${path}: ${why}`),
      ...idle.map((path) => `--accept ${path} matches no finding.`),
    ],
  };
}
