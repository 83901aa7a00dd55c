import type { Site } from "../../webhook/site.ts";

/** One object to install. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
  readonly [field: string]: unknown;
}

/** Where an operator runs, and what it looks after. */
export interface Placement extends Site {
  /** cert-manager issues the certificate of its webhooks. */
  readonly certManager?: boolean | undefined;
  /** The name of the Lease in `namespace` by which its replicas elect a leader, if they do. */
  readonly lease?: string | undefined;
}

/** What everything of an installation is labelled with, and its pods are selected by. */
export function labelsFor({ name }: { readonly name: string }): Record<string, string> {
  return { "app.kubernetes.io/name": name };
}
