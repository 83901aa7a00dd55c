import { Informer } from "../../../cache/informer.ts";
import { ConfigMap, Secret, Service } from "../../../kinds/index.ts";
import type { Kind, Live } from "../../../schema/kind.ts";
import type { ObjectName } from "../../../schema/object.ts";
import type { Agent } from "../agent.ts";

export type DataKind = "Secret" | "ConfigMap";
/** The entries of a Secret or ConfigMap in the pod's namespace, or undefined if it does not exist. */
export type ReadData = (kind: DataKind, name: string) => Promise<ReadonlyMap<string, Buffer> | undefined>;

const LIVE_READ_MS: number = 2000;

/** The objects that pods refer to. They are cached, so that a container can restart while the API server is away. */
export class References {
  readonly #agent: Agent;
  readonly #secrets: Informer<typeof Secret>;
  readonly #configMaps: Informer<typeof ConfigMap>;
  readonly #services: Informer<typeof Service>;

  constructor(agent: Agent, onChange: (namespace: string) => void) {
    const { client, log, clock } = agent;
    this.#agent = agent;
    this.#secrets = new Informer(client, Secret, { log, clock });
    this.#configMaps = new Informer(client, ConfigMap, { log, clock });
    this.#services = new Informer(client, Service, { log, clock });
    for (const informer of [this.#secrets, this.#configMaps]) {
      informer.subscribe(({ old, current }) => onChange((current ?? old)?.metadata.namespace ?? ""));
    }
  }

  async start(): Promise<void> {
    await Promise.all([this.#secrets, this.#configMaps, this.#services].map((each) => each.start(this.#agent.signal)));
  }

  services(): readonly Live<typeof Service>[] {
    return this.#services.list();
  }

  readerFor(namespace: string): ReadData {
    return async (kind, name) => {
      if (kind === "Secret") {
        const secret = await this.#read(Secret, this.#secrets, { namespace, name });
        return secret && new Map(decoded(secret.data, "base64"));
      }
      const configMap = await this.#read(ConfigMap, this.#configMaps, { namespace, name });
      return configMap && new Map([...decoded(configMap.data, "utf8"), ...decoded(configMap.binaryData, "base64")]);
    };
  }

  /** A miss is checked with the server, because an object made just before its pod may not be in the cache yet. */
  async #read<K extends Kind>(kind: K, cache: Informer<K>, name: ObjectName): Promise<Live<K> | undefined> {
    const cached = cache.get(name);
    if (cached) return cached;
    return this.#agent.client.find(kind, name, { signal: AbortSignal.timeout(LIVE_READ_MS) }).catch(() => undefined);
  }
}

function decoded(data: Readonly<Record<string, string>> | undefined, encoding: BufferEncoding): [string, Buffer][] {
  return Object.entries(data ?? {}).map(([key, value]) => [key, Buffer.from(value ?? "", encoding)]);
}
