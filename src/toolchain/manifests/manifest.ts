/** One object to install. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Readonly<Record<string, string>>;
  };
  readonly [field: string]: unknown;
}

/** Where an operator runs, and what it looks after. */
export interface Placement {
  readonly namespace: string;
  /** Every namespace unless given. */
  readonly watchNamespaces?: readonly string[] | undefined;
}
