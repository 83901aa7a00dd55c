import type { Container, Probe } from "trimtab/kinds";

export const confined: Container["securityContext"] = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ["ALL"] },
};

/** Of a server's pod, where the spec has none. */
export const DEFAULT_RESOURCES = { requests: { cpu: "100m", memory: "256Mi" } } as const;

export function probe(path: string, timing: Probe): Probe {
  return { httpGet: { path, port: "probes" }, timeoutSeconds: 5, ...timing };
}
