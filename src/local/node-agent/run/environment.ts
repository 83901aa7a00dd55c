import type { Service } from "../../../kinds/index.ts";
import type { Live } from "../../../schema/kind.ts";
import type { BoundPod, ContainerSpec } from "../pod.ts";
import { fieldOf, type PodAddresses, resourceOf } from "./downward.ts";
import type { DataKind, ReadData } from "./references.ts";

export type Environment = ReadonlyMap<string, string>;

export interface EnvironmentSources {
  readonly addresses: PodAddresses;
  /** Of all namespaces. */
  readonly services: readonly Live<typeof Service>[];
  readonly read: ReadData;
}

/** Replaces `$(NAME)` by its value and `$$` by `$`. A name without a value stays as it is written. */
export function expand(text: string, environment: Environment): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (whole: string, name: string | undefined): string =>
    name === undefined ? "$" : (environment.get(name) ?? whole),
  );
}

/** What the pod adds to the image's environment. Throws, in a kubelet's words, if something required is missing. */
export async function environmentFor(
  pod: BoundPod,
  container: ContainerSpec,
  { addresses, services, read }: EnvironmentSources,
): Promise<Environment> {
  const environment = new Map(serviceLinks(pod, services));

  async function entriesOf(kind: DataKind, { name = "", optional }: Reference): ReturnType<ReadData> {
    const entries = await read(kind, name);
    if (!entries && !optional) throw new Error(`${kind.toLowerCase()} "${name}" not found`);
    return entries;
  }
  async function entryOf(kind: DataKind, reference: Reference & { key: string }): Promise<string | undefined> {
    const value = (await entriesOf(kind, reference))?.get(reference.key);
    if (value || reference.optional) return value?.toString();
    throw new Error(`couldn't find key ${reference.key} in ${kind} ${pod.metadata.namespace}/${reference.name}`);
  }

  for (const { prefix = "", secretRef, configMapRef } of container.envFrom ?? []) {
    const entries = secretRef ? await entriesOf("Secret", secretRef) : await entriesOf("ConfigMap", configMapRef ?? {});
    for (const [key, value] of entries ?? []) environment.set(prefix + key, value.toString());
  }
  for (const { name, value = "", valueFrom: from = {} } of container.env ?? []) {
    let text: string | undefined;
    if (from.secretKeyRef) text = await entryOf("Secret", from.secretKeyRef);
    else if (from.configMapKeyRef) text = await entryOf("ConfigMap", from.configMapKeyRef);
    else if (from.fieldRef) text = fieldOf(pod, from.fieldRef.fieldPath, addresses);
    else if (from.resourceFieldRef) text = resourceOf(pod, from.resourceFieldRef, container.name);
    else text = expand(value, environment);
    if (text !== undefined) environment.set(name, text);
  }
  return environment;
}

interface Reference {
  readonly name?: string | undefined;
  readonly optional?: boolean | undefined;
}

/** The variables that name the API server and, unless the pod declines them, the Services of its namespace. */
function* serviceLinks(pod: BoundPod, services: EnvironmentSources["services"]): Iterable<[string, string]> {
  const upper = (name: string): string => name.toUpperCase().replaceAll("-", "_");
  for (const { metadata, spec: { clusterIP, ports = [] } = {} } of services) {
    const isApiServer = metadata.namespace === "default" && metadata.name === "kubernetes";
    const isLinked = metadata.namespace === pod.metadata.namespace && pod.spec.enableServiceLinks !== false;
    if (!clusterIP || clusterIP === "None" || !(isApiServer || isLinked)) continue;
    const service = upper(metadata.name);
    yield [`${service}_SERVICE_HOST`, clusterIP];
    for (const [index, { name, port, protocol = "TCP" }] of ports.entries()) {
      const url = `${protocol.toLowerCase()}://${clusterIP}:${port}`;
      if (index === 0) yield [`${service}_SERVICE_PORT`, String(port)];
      if (index === 0) yield [`${service}_PORT`, url];
      if (name) yield [`${service}_SERVICE_PORT_${upper(name)}`, String(port)];
      const link = `${service}_PORT_${port}_${protocol}`;
      yield [link, url];
      yield [`${link}_PROTO`, protocol.toLowerCase()];
      yield [`${link}_PORT`, String(port)];
      yield [`${link}_ADDR`, clusterIP];
    }
  }
}
