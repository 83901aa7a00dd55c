/** What `trimtab dev` tells the developer. With `--json` each is printed as it is. */
export type DevEvent =
  | {
      readonly event: "ready";
      readonly operator: string;
      readonly inspector: string;
      readonly cluster: string;
      /** How to reach the cluster: a named context, or a local cluster's files. */
      readonly context: string | undefined;
      readonly kubeconfig: string | undefined;
      readonly kubectlFolder: string | undefined;
    }
  | { readonly event: "reloaded"; readonly ms: number; readonly applied: readonly string[] }
  /** A save was not taken up. `running` says whether the last good code still runs. */
  | { readonly event: "broken"; readonly message: string; readonly running: boolean }
  | { readonly event: "crashed" | "warning"; readonly message: string }
  /** `left` is what stays in a cluster that was there before. */
  | { readonly event: "stopped"; readonly left: readonly string[] };
