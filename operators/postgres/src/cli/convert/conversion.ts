import { dnsLabel } from "trimtab";
import type { Manifest } from "trimtab/client";
import { PostgresCluster } from "../../api/postgres-cluster.ts";
import { cnpgServer, convertCnpg } from "./cnpg.ts";
import { Companions, isCompanion, isKind, titleOf } from "./companions.ts";
import { Draft } from "./draft.ts";
import { Field, type Finding, type Mapping } from "./field.ts";
import { carryHibernation, ignoreBookkeeping, keptEntries } from "./metadata.ts";
import { isClusterName } from "./refusal.ts";
import { convertZalando, zalandoServer } from "./zalando.ts";

/** Where the results go, so that they can run beside the originals. */
export interface Renaming {
  readonly namespace?: string | undefined;
  readonly suffix?: string | undefined;
}

export interface Converted {
  /** The kind and name of the original. */
  readonly source: string;
  readonly manifest: Manifest;
  readonly findings: readonly Finding[];
}

export interface Conversion {
  readonly clusters: readonly Converted[];
  /** The kind and name of each object that no result owes anything to. */
  readonly skipped: readonly string[];
}

const isZalando = (manifest: Manifest): boolean => isKind(manifest, "acid.zalan.do", "postgresql");
const isCnpg = (manifest: Manifest): boolean => isKind(manifest, "postgresql.cnpg.io", "Cluster");

/** A PostgresCluster for each Zalando `postgresql` and CloudNativePG `Cluster` among the manifests. */
export function convert(manifests: readonly Manifest[], renaming: Renaming = {}): Conversion {
  const others = manifests.filter(isCompanion);
  const used = new Set<Manifest>();
  const places = new Set<string>();
  const clusters = manifests
    .filter((source) => isZalando(source) || isCnpg(source))
    .map((source): Converted => {
      const findings: Finding[] = [];
      const companions = new Companions(source, others, findings);
      const manifest = convertOne(source, companions, renaming, findings);
      for (const each of [source, ...companions.opened.keys()]) used.add(each);
      if (manifest.metadata?.name && places.has(titleOf(manifest))) {
        const message = "Another name or namespace: an earlier result has this one, and this would overwrite it.";
        findings.unshift({ type: "supply", field: "metadata.name", message });
      }
      places.add(titleOf(manifest));
      return { source: titleOf(source), manifest, findings };
    });
  return { clusters, skipped: manifests.filter((manifest) => !used.has(manifest)).map(titleOf) };
}

function convertOne(source: Manifest, companions: Companions, renaming: Renaming, findings: Finding[]): Manifest {
  const root = new Field(source, findings, "", "");
  const [metadata, spec] = [root.at("metadata"), root.at("spec")];
  const [oldName, oldNamespace] = [metadata.at("name").text() ?? "", metadata.at("namespace").text() || undefined];
  const [name, namespace] = [oldName && oldName + (renaming.suffix ?? ""), renaming.namespace ?? oldNamespace];
  const draft = new Draft(name, findings);
  if (!isClusterName(name)) {
    draft.ask("metadata.name", "At most 52 lower-case letters, digits and inner dashes, starting with a letter.");
  }
  if (!dnsLabel().optional().safeParse(namespace).success) draft.ask("metadata.namespace", "A namespace's name.");
  ignoreBookkeeping(root);

  if (isZalando(source)) convertZalando(draft, spec, oldName);
  else convertCnpg(draft, spec, companions);
  carryHibernation(draft, metadata);
  const [labels, annotations] = [keptEntries(metadata.at("labels")), keptEntries(metadata.at("annotations"))];
  for (const each of [root, ...companions.opened.values()]) each.dropRest();

  const hasMoved = namespace !== oldNamespace;
  if (hasMoved) metadata.at("namespace").note("Secrets that the result names must be in its own namespace.");
  else if (name === oldName) {
    metadata.at("name").note("Its pods or Services would clash with the original's. To run both, use --suffix or -n.");
  }
  const server = (isZalando(source) ? zalandoServer : cnpgServer)(oldName);
  const host = hasMoved ? `${server.host}.${oldNamespace ?? "NAMESPACE"}.svc` : server.host;
  const role = isZalando(source) ? "" : ", where ROLE has REPLICATION and a pg_hba line, and SECRET has its password";
  const restore = inline({ server: { ...server, host } });
  draft.ask(
    "spec.restore",
    `The data, or the database starts empty. To copy the running server, write ${restore}${role}.`,
  );

  const { apiVersion, kind } = PostgresCluster;
  return { apiVersion, kind, metadata: { name: name || undefined, namespace, labels, annotations }, spec: draft.spec };
}

function inline(mapping: Mapping): string {
  const entries = Object.entries(mapping).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : inline(value as Mapping)}`,
  );
  return `{ ${entries.join(", ")} }`;
}
