import type { Finding } from "./finding.ts";
import type { Waiter } from "./waiting.ts";

/** A finding that can be the root of others. */
export interface Root {
  readonly finding: Finding;
  /** Whether it keeps this object waiting. */
  blocks(waiter: Waiter): boolean;
}

/** The roots are in order of depth, so the first that fits is the one to cure. */
export function rootOf(waiter: Waiter, roots: readonly Root[]): Finding | undefined {
  return roots.find((root) => root.blocks(waiter))?.finding;
}
