export type Check =
  | "operator-down"
  | "no-operator"
  | "missing-rbac"
  | "webhook-down"
  | "thrashing"
  | "pending"
  | "stuck-deletion"
  | "broad-rbac";

/** The arguments of kubectl. They are quoted for a shell when they are printed. */
export type Kubectl = readonly string[];

export interface Cure {
  readonly text: string;
  readonly commands?: readonly Kubectl[] | undefined;
  readonly risk?: string | undefined;
}

export interface Finding {
  /** The same from run to run. */
  readonly id: string;
  readonly check: Check;
  readonly cause: string;
  /** A warning stops nothing today, or may be meant. */
  readonly severity: "error" | "warning";
  readonly summary: string;
  readonly details: readonly string[];
  /** What it is about, as `Kind namespace/name`. */
  readonly objects: readonly string[];
  /** The first is the one to try first. */
  readonly cures: readonly Cure[];
  /** The id of the finding whose cure ends this one too. */
  readonly causedBy?: string | undefined;
}

/** Something that could not be read, and the checks that are the poorer for it. */
export interface Gap {
  readonly checks: readonly Check[];
  readonly reason: string;
}
