import { parseQuantity } from "trimtab";
import { CLUSTER_LABEL } from "../../api/names.ts";
import { carryBackup } from "./cnpg-backup.ts";
import { carryCatalog } from "./cnpg-catalog.ts";
import type { Companions } from "./companions.ts";
import type { Draft, Target } from "./draft.ts";
import type { Field, Mapping } from "./field.ts";
import {
  carryReplicas,
  carryResources,
  carrySelecting,
  carrySize,
  carrySynchrony,
  carryVersion,
  noteSelectors,
  OTHER_IMAGE,
  sizeIn,
} from "./pods.ts";
import { carryHba, carryLibraries, carryParameters } from "./settings.ts";

const REASONS: Readonly<Record<string, string>> = {
  certificates: "The operator issues the certificates. Clients find the CA in the generated Secrets.",
  enableSuperuserAccess: "The superuser cannot connect over the network. Use kubectl pgc psql.",
  superuserSecret: "The superuser has no password. Use kubectl pgc psql.",
  externalClusters: "Other servers are named only in spec.restore.server, and Barman's backups cannot be read.",
  replica: "A PostgresCluster cannot follow another server. The result is a primary of its own.",
  tablespaces: "There are no tablespaces, and a server that has some cannot be copied.",
};

/** What CloudNativePG fills in, and so what `kubectl get` shows of every Cluster. */
const DEFAULTS: Mapping = {
  enablePDB: true,
  enableSuperuserAccess: false,
  failoverDelay: 0,
  logLevel: "info",
  monitoring: { disableDefaultQueries: false, enablePodMonitor: false },
  postgresGID: 26,
  postgresUID: 26,
  postgresql: { enableAlterSystem: false, syncReplicaElectionConstraint: { enabled: false } },
  primaryUpdateMethod: "restart",
  primaryUpdateStrategy: "unsupervised",
  probes: { liveness: { isolationCheck: { enabled: true, connectionTimeout: 1000, requestTimeout: 1000 } } },
  replicationSlots: {
    highAvailability: { enabled: true, slotPrefix: "_cnpg_" },
    synchronizeReplicas: { enabled: true },
    updateInterval: 30,
  },
  smartShutdownTimeout: 180,
  startDelay: 3600,
  stopDelay: 1800,
  storage: { resizeInUseVolumes: true },
  switchoverDelay: 3600,
  walStorage: { resizeInUseVolumes: true },
};

/** CloudNativePG loads each of these once a parameter of its own is set. */
const IMPLIED_LIBRARIES: readonly string[] = ["pgaudit", "pg_stat_statements", "auto_explain", "pg_failover_slots"];
const NODE_KEY = "kubernetes.io/hostname";

/** Carries over the spec of a CloudNativePG `Cluster`. */
export function convertCnpg(draft: Draft, spec: Field, companions: Companions): void {
  spec.ignoreDefaults(DEFAULTS);
  carryReplicas(draft, spec.at("instances"), 1);
  carryImage(draft, spec);
  carryStorage(draft, spec);
  carryReplication(draft, spec);
  carrySettings(draft, spec.at("postgresql"));
  carryCatalog(draft, spec, companions);
  carryPooler(draft, companions);
  carryBackup(draft, spec, companions);
  for (const [key, value] of spec.at("serviceAccountTemplate", "metadata", "annotations").entries()) {
    draft.carry(["serviceAccountAnnotations", key], value);
  }
  for (const secret of spec.at("imagePullSecrets").items()) {
    draft.add(["imagePullSecrets"], { name: secret.at("name").value }, secret.at("name"));
  }
  carryResources(draft, ["resources"], spec.at("resources"));
  carryAffinity(draft, spec.at("affinity"));
  carrySelecting(draft, ["topologySpreadConstraints"], spec.at("topologySpreadConstraints"));
  draft.carry(["priorityClassName"], spec.at("priorityClassName"));
  spec.dropEach(REASONS);
}

/** How to reach the running server. Its own replication role logs in by certificate, so the owner must make another. */
export function cnpgServer(name: string): Mapping {
  return { host: `${name}-rw`, user: "ROLE", passwordSecret: { name: "SECRET" }, caSecret: { name: `${name}-ca` } };
}

function carryImage(draft: Draft, spec: Field): void {
  const [image, major] = [spec.at("imageName"), spec.at("imageCatalogRef", "major")];
  const from = major.exists ? major : image;
  const tagged = /^[^@]*:(\d+(?:\.\d+)?)(?:[-_][^:/@]*)?(?:@|$)/.exec(image.text() ?? "")?.[1];
  carryVersion(draft, major.exists ? major.integer()?.toString() : tagged, from);
  if (from.exists && draft.get(["version"])) from.note(`Only its version is carried over. ${OTHER_IMAGE}`);
  spec.dropEach({ imageName: OTHER_IMAGE });
  spec.at("imageCatalogRef").dropEach({ name: OTHER_IMAGE, kind: OTHER_IMAGE, apiGroup: OTHER_IMAGE });
}

function carryStorage(draft: Draft, spec: Field): void {
  const sizeOf = (storage: Field): Field =>
    storage.at("size").exists ? storage.at("size") : storage.at("pvcTemplate", "resources", "requests", "storage");
  const [data, wal] = [sizeOf(spec.at("storage")), sizeOf(spec.at("walStorage"))];
  const [dataSize, walSize] = [sizeIn(data), sizeIn(wal)];
  if (dataSize === undefined || walSize === undefined) carrySize(draft, dataSize, data);
  else {
    const mebibytes = (parseQuantity(dataSize) + parseQuantity(walSize) + 2n ** 20n - 1n) / 2n ** 20n;
    carrySize(draft, mebibytes % 1024n === 0n ? `${mebibytes / 1024n}Gi` : `${mebibytes}Mi`, data, wal);
    wal.note("WAL shares the data's volume, so storageSize is the sum of both sizes.");
  }

  const misplaced = spec.at("storageClass");
  const places = [spec.at("storage", "storageClass"), spec.at("storage", "pvcTemplate", "storageClassName"), misplaced];
  const [chosen, ...others] = places.filter(({ exists }) => exists);
  if (chosen && draft.carry(["storageClass"], chosen) && chosen === misplaced) {
    misplaced.note(
      "It is carried over, though CloudNativePG reads it only under spec.storage. Check the class in use.",
    );
  }
  for (const other of others) other.drop(`${chosen?.path} is used instead.`);
}

function carryReplication(draft: Draft, spec: Field): void {
  const synchronous = spec.at("postgresql", "synchronous");
  const [least, most] = [spec.at("minSyncReplicas"), spec.at("maxSyncReplicas")];
  if (!synchronous.exists) {
    const synchrony = { standbys: most.integer() ?? 0, isStrict: (least.integer() ?? 0) > 0 };
    carrySynchrony(draft, synchrony, most.value ? most : synchronous);
    for (const field of [least, most]) field.use();
    return;
  }
  const [number, durability] = [synchronous.at("number"), synchronous.at("dataDurability")];
  const isStrict = durability.choice({ required: true, preferred: false }) ?? true;
  carrySynchrony(draft, { standbys: number.integer() ?? 1, isStrict }, synchronous);
  for (const field of [number, durability]) field.use();
  if (synchronous.at("method").value === "any") synchronous.at("method").use();
  synchronous.at("method").drop("Commits wait for any of the standbys, in no order.");
  spec.ignoreDefaults({ minSyncReplicas: 0, maxSyncReplicas: 0 });
}

function carrySettings(draft: Draft, postgresql: Field): void {
  const parameters = postgresql.at("parameters");
  carryParameters(draft, parameters);
  for (const library of postgresql.at("shared_preload_libraries").items()) {
    carryLibraries(draft, [library.text() ?? ""], library);
  }
  for (const library of IMPLIED_LIBRARIES) {
    const [, setting] = parameters.entries().find(([name]) => name.startsWith(`${library}.`)) ?? [];
    if (setting?.exists) carryLibraries(draft, [library], setting);
  }
  carryHba(draft, postgresql.at("pg_hba"));
}

function carryAffinity(draft: Draft, affinity: Field): void {
  for (const [key, value] of affinity.at("nodeSelector").entries()) draft.carry(["nodeSelector", key], value);
  draft.carry(["tolerations"], affinity.at("tolerations"));
  draft.carry(["affinity", "nodeAffinity"], affinity.at("nodeAffinity"));
  carrySelecting(draft, ["affinity", "podAffinity"], affinity.at("additionalPodAffinity"));

  const anti: Target = ["affinity", "podAntiAffinity"];
  const [enable, type] = [affinity.at("enablePodAntiAffinity"), affinity.at("podAntiAffinityType")];
  const [key, more] = [affinity.at("topologyKey"), affinity.at("additionalPodAntiAffinity")];
  const [isRequired, topologyKey] = [type.choice({ required: true, preferred: false }), key.text() || NODE_KEY];
  const term = { topologyKey, labelSelector: { matchLabels: { [CLUSTER_LABEL]: draft.name } } };
  const hasMore = draft.carry(anti, more);
  if (hasMore) noteSelectors(draft, more);
  if (enable.flag() === false) {
    if (!hasMore) draft.set(anti, {});
  } else if (isRequired) {
    draft.add([...anti, "requiredDuringSchedulingIgnoredDuringExecution"], term, type);
  } else if (hasMore || topologyKey !== NODE_KEY) {
    draft.add(
      [...anti, "preferredDuringSchedulingIgnoredDuringExecution"],
      { weight: 100, podAffinityTerm: term },
      key,
    );
  }
  for (const field of [enable, type, key]) field.use();
}

function carryPooler(draft: Draft, companions: Companions): void {
  for (const pooler of companions.ofCluster("Pooler")) {
    const [type, pgbouncer] = [pooler.at("type"), pooler.at("pgbouncer")];
    if ((type.value ?? "rw") !== "rw" || draft.get(["pooler"])) {
      pooler.drop("A cluster has one pooler, which serves the primary.");
      continue;
    }
    // CloudNativePG's defaults, which are not ours.
    draft.set(["pooler"], { replicas: 1, mode: "Session" }, type);
    draft.carry(["pooler", "replicas"], pooler.at("instances"));
    const mode = pgbouncer.at("poolMode");
    draft.set(["pooler", "mode"], mode.choice({ session: "Session", transaction: "Transaction" }), mode);
    for (const [ours, theirs] of Object.entries({ poolSize: "default_pool_size", maxClients: "max_client_conn" })) {
      const field = pgbouncer.at("parameters", theirs);
      const isDigits = typeof field.value === "string" && /^\d+$/.test(field.value);
      draft.set(["pooler", ours], isDigits ? Number(field.value) : field.value, field);
    }
    const containers = pooler.at("template", "spec", "containers").items();
    const main = containers.find((container) => container.at("name").value === "pgbouncer");
    if (main) carryResources(draft, ["pooler", "resources"], main.at("resources"));
    main?.at("name").use();
    pooler.ignoreDefaults({ pgbouncer: { paused: false }, monitoring: { enablePodMonitor: false } });
    pooler.note(`Its Service is now ${draft.name}-pooler.`);
  }
}
