import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { layoutOf } from "./plan.ts";

/** A kubeconfig that stands alone. Its names are unique to the cluster, so that several can be merged. */
export function kubeconfigFor(work: string, user: "admin" | "system", server: string): string {
  const read = (file: string): string => readFileSync(join(layoutOf(work).config, file), "base64");
  const name = basename(work);
  return `apiVersion: v1
kind: Config
current-context: ${name}
contexts:
  - name: ${name}
    context:
      cluster: ${name}
      user: ${name}
clusters:
  - name: ${name}
    cluster:
      server: ${server}
      certificate-authority-data: ${read("ca.crt")}
users:
  - name: ${name}
    user:
      client-certificate-data: ${read(`${user}.crt`)}
      client-key-data: ${read(`${user}.key`)}
`;
}
