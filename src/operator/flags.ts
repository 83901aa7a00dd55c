export interface Flag {
  readonly name: string;
  /** What its value is called in the help. A flag without one is a switch. */
  readonly value?: string;
  readonly description: string;
  readonly repeatable?: boolean;
}

/** The flags of a running operator: of `trimtab run`, and of a bundle. */
export const FLAGS: readonly Flag[] = [
  {
    name: "watch-namespace",
    value: "names",
    description: "namespaces to watch, separated by commas, or * for all (default: *)",
    repeatable: true,
  },
  { name: "kubeconfig", value: "file", description: "default: $KUBECONFIG, the pod's account, then ~/.kube/config" },
  { name: "context", value: "name", description: "the kubeconfig's context (default: its current one)" },
  { name: "log-level", value: "level", description: "debug, info, warn or error (default: info)" },
];
