import type { Client } from "../../client/index.ts";
import { kindModules } from "./kind-modules.ts";
import { readServedApi } from "./served-api.ts";

const AGGREGATOR: string = "apiregistration.k8s.io/v1";

/** The stable API versions that the server had when it started. A name does not tell, as CRDs use k8s.io too. */
async function stableBuiltIns(client: Client): Promise<Set<string>> {
  const selector = encodeURIComponent("kube-aggregator.kubernetes.io/automanaged=onstart");
  const listed = await client.raw(`/apis/${AGGREGATOR}/apiservices?labelSelector=${selector}`);
  const { items } = JSON.parse(listed) as { items: { spec: { group?: string; version: string } }[] };
  const stable = items.map(({ spec }) => spec).filter(({ version }) => /^v\d+$/.test(version));
  return new Set([AGGREGATOR, ...stable.map(({ group, version }) => (group ? `${group}/${version}` : version))]);
}

/** The files of `src/kinds/generated`, from a running API server. */
export async function builtInModules(client: Client): Promise<Map<string, string>> {
  const { major, minor } = JSON.parse(await client.raw("/version")) as { major: string; minor: string };
  const wanted = await stableBuiltIns(client);
  const api = await readServedApi(client, (apiVersion) => wanted.has(apiVersion));
  return kindModules(api, {
    banner: `Generated from the OpenAPI of Kubernetes ${major}.${minor} by scripts/generate-kinds.ts. Do not edit.`,
    support: "../support.ts",
    preferred: ["events-v1", "autoscaling-v2", "rbac-v1", "discovery-v1", "admissionregistration-v1"],
  });
}
