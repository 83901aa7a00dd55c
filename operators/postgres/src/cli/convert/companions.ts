import type { Manifest } from "trimtab/client";
import { Field, type Finding, isMapping } from "./field.ts";
import { ignoreBookkeeping } from "./metadata.ts";

const CNPG = "postgresql.cnpg.io";
const GROUPS = { Pooler: CNPG, ScheduledBackup: CNPG, Database: CNPG, ObjectStore: "barmancloud.cnpg.io" } as const;
type CompanionKind = keyof typeof GROUPS;

export function isKind({ apiVersion, kind }: Manifest, group: string, name: string): boolean {
  return apiVersion.startsWith(`${group}/`) && kind.toLowerCase() === name.toLowerCase();
}

export function isCompanion(manifest: Manifest): boolean {
  return Object.entries(GROUPS).some(([kind, group]) => isKind(manifest, group, kind));
}

/** Names a manifest in a report, whatever its metadata holds. */
export function titleOf({ kind, metadata }: Manifest): string {
  const parts = [metadata?.namespace, metadata?.name].filter((part) => typeof part === "string");
  return `${kind} ${parts.join("/") || "without a name"}`;
}

/** The other objects of the input that say more about one CloudNativePG Cluster. */
export class Companions {
  /** Those that the conversion has asked for. */
  readonly opened: Map<Manifest, Field> = new Map();
  readonly #cluster: Manifest;
  readonly #all: readonly Manifest[];
  readonly #findings: Finding[];

  constructor(cluster: Manifest, all: readonly Manifest[], findings: Finding[]) {
    this.#cluster = cluster;
    this.#all = all;
    this.#findings = findings;
  }

  /** The specs of the objects that name this cluster. */
  ofCluster(kind: CompanionKind): Field[] {
    const name = this.#cluster.metadata?.name;
    const own = this.#near(kind).filter(
      ({ spec }) => isMapping(spec) && isMapping(spec.cluster) && spec.cluster.name === name,
    );
    return own.map((manifest) => {
      const spec = this.#open(manifest);
      spec.at("cluster", "name").use();
      return spec;
    });
  }

  /** The spec of the object of this name. */
  named(kind: CompanionKind, name: string | undefined): Field | undefined {
    const found = this.#near(kind).find(({ metadata }) => name !== undefined && metadata?.name === name);
    return found && this.#open(found);
  }

  /** A manifest without a namespace can be applied to any. */
  #near(kind: CompanionKind): Manifest[] {
    const home = this.#cluster.metadata?.namespace;
    return this.#all.filter(
      (manifest) => isKind(manifest, GROUPS[kind], kind) && (!home || (manifest.metadata?.namespace ?? home) === home),
    );
  }

  #open(manifest: Manifest): Field {
    const root = new Field(manifest, this.#findings, titleOf(manifest), ": ");
    ignoreBookkeeping(root);
    this.opened.set(manifest, root);
    return root.at("spec");
  }
}
