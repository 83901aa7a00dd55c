import type { Selector } from "../../schema/selector.ts";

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
  /** In place of `watchNamespaces`: those with these labels. */
  readonly watchNamespaceSelector?: Selector | undefined;
  /** It reconciles only the objects with these labels. */
  readonly watchSelector?: Selector | undefined;
  /** The name of the Lease in `namespace` by which its replicas elect a leader, if they do. */
  readonly lease?: string | undefined;
}

/** What everything of an installation is labelled with, and its pods are selected by. */
export function labelsFor({ name }: { readonly name: string }): Record<string, string> {
  return { "app.kubernetes.io/name": name };
}
