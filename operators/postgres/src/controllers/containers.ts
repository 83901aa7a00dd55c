import type { Container, Probe } from "trimtab/kinds";

export const confined: Container["securityContext"] = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ["ALL"] },
};

export function probe(path: string, timing: Probe): Probe {
  return { httpGet: { path, port: "probes" }, timeoutSeconds: 5, ...timing };
}
