import type { Client } from "../../client/index.ts";
import { kindModules } from "./kind-modules.ts";
import { readServedApi } from "./served-api.ts";

/** Kubernetes keeps groups without a dot, and those under k8s.io, for itself. */
const STABLE_BUILT_IN = /^(([a-z]+|[a-z.]+\.k8s\.io)\/)?v\d+$/;

/** The files of `src/kinds/generated`, from a running API server. */
export async function builtInModules(client: Client): Promise<Map<string, string>> {
  const { major, minor } = JSON.parse(await client.raw("/version")) as { major: string; minor: string };
  const api = await readServedApi(client, (apiVersion) => STABLE_BUILT_IN.test(apiVersion));
  return kindModules(api, {
    banner: `Generated from the OpenAPI of Kubernetes ${major}.${minor} by scripts/generate-kinds.ts. Do not edit.`,
    support: "../support.ts",
    preferred: ["events-v1", "autoscaling-v2", "rbac-v1", "discovery-v1", "admissionregistration-v1"],
  });
}
