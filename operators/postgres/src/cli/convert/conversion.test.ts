import fc from "fast-check";
import { parseManifests } from "trimtab/client";
import { expect, test } from "vitest";
import { convert } from "./conversion.ts";
import { CNPG, ZALANDO } from "./inputs.fixture.ts";
import { mutants, ORIGINALS, placesInSpecs, valueAt } from "./mutations.fixture.ts";
import { manifestLines } from "./output.ts";
import { refusalOf } from "./refusal.ts";

function converted(text, renaming = {}) {
  const { clusters, skipped } = convert(parseManifests(text, "input"), renaming);
  const { manifest, findings } = clusters.at(-1);
  const fields = (wanted) => findings.filter(({ type }) => type === wanted).map(({ field }) => field);
  return { manifest, spec: manifest.spec, findings, fields, skipped };
}

const cnpg = (spec) =>
  `{ apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: { name: db }, spec: { ${spec} } }`;

test("a Zalando manifest is carried over, and the rest of it is listed", () => {
  const { manifest, spec, fields, findings } = converted(ZALANDO);
  expect(manifest.metadata).toEqual({ name: "tills", namespace: "retail", labels: { owner: "checkout" } });
  expect(spec).toEqual({
    replicas: 2,
    version: "16",
    storageSize: "40Gi",
    storageClass: "fast",
    replication: { mode: "Synchronous", whenAlone: "Wait" },
    hba: ["hostssl sales cashier 10.1.0.0/16 md5"],
    parameters: { work_mem: "12MB", jit: "off", random_page_cost: "1.2" },
    roles: [
      { name: "cashier", rotateEvery: "90d" },
      { name: "migrator", createDatabase: true },
      { name: "auditors", login: false },
    ],
    databases: [
      { name: "sales", owner: "migrator" },
      { name: "stock", extensions: [{ name: "pg_trgm", schema: "tools" }] },
    ],
    pooler: { replicas: 3, mode: "Session", resources: { limits: { cpu: "0.5" } } },
    maintenanceWindow: { schedule: "30 2 * * tue", duration: "90m" },
    resources: { requests: { cpu: "750m", memory: "2Gi" } },
    tolerations: [{ key: "database", operator: "Exists" }],
    priorityClassName: "urgent",
  });
  expect(fields("dropped").sort()).toEqual([
    "spec.clone",
    "spec.connectionPooler.maxDBConnections",
    "spec.maintenanceWindows[1]",
    "spec.patroni.pg_hba[0]",
    "spec.patroni.ttl",
    "spec.postgresql.parameters.archive_mode",
    "spec.preparedDatabases.stock.defaultUsers",
    "spec.teamId",
    "spec.users.migrator[0]",
    "spec.users.postgres",
    "spec.volume.iops",
  ]);
  expect(fields("supply")).toEqual(["spec.backup", "spec.restore"]);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

test("a CloudNativePG Cluster is carried over with its companions", () => {
  const { manifest, spec, fields, findings, skipped } = converted(CNPG, { suffix: "-new" });
  expect(manifest.metadata).toEqual({
    name: "parcels-new",
    namespace: "depot",
    annotations: { contact: "night-shift" },
  });
  const labelSelector = { matchLabels: { "db.example.com/cluster": "parcels-new" } };
  expect(spec).toEqual({
    replicas: 3,
    version: "17.4",
    storageSize: "31232Mi",
    storageClass: "fast",
    replication: { mode: "Synchronous" },
    parameters: {
      "pg_stat_statements.track": "all",
      wal_level: "logical",
      shared_preload_libraries: "pg_prewarm,pg_stat_statements",
    },
    hba: ["hostssl all courier 10.2.0.0/16 scram-sha-256"],
    roles: [
      {
        name: "courier",
        login: true,
        connectionLimit: 8,
        memberOf: ["pg_monitor"],
        passwordSecret: { name: "courier" },
      },
      { name: "readers", login: false },
      { name: "intern", state: "Absent", login: false },
      { name: "planner", passwordSecret: { name: "planner-login" } },
    ],
    databases: [
      { name: "routes", owner: "planner" },
      { name: "maps", owner: "planner", extensions: [{ name: "cube", version: "1.5" }] },
    ],
    pooler: { replicas: 2, mode: "Session", poolSize: 35 },
    backup: {
      repository: {
        s3: {
          bucket: "depot-archive",
          endpoint: "https://s3.depot.example:9000",
          caSecret: { name: "s3-ca", key: "root.pem" },
          credentialsSecret: { name: "s3", accessKeyIdKey: "id", secretAccessKeyKey: "secret" },
        },
        path: "databases/",
      },
      retention: { days: 21 },
      compression: "gz",
      processes: 4,
      schedules: [{ type: "Full", schedule: "15 3 * * *" }],
    },
    serviceAccountAnnotations: { "example.com/role": "archivist" },
    imagePullSecrets: [{ name: "registry" }],
    nodeSelector: { disk: "nvme" },
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "topology.kubernetes.io/zone", labelSelector }],
      },
    },
  });
  expect(fields("dropped").sort()).toEqual([
    "ObjectStore depot/vault: spec.configuration.wal.compression",
    "Pooler depot/front: spec.pgbouncer.parameters.query_timeout",
    'metadata.annotations["cnpg.io/skipWalArchiving"]',
    "spec.bootstrap.initdb.postInitSQL",
    "spec.managed.roles[0].inRoles[1]",
    "spec.managed.roles[1].createrole",
    "spec.stopDelay",
  ]);
  expect(fields("ignored")).toEqual(["spec.logLevel", "spec.managed.roles[1].connectionLimit"]);
  expect([fields("supply"), skipped]).toEqual([["spec.restore"], []]);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

test("loose manifests convert: another spelling, no version, a misplaced class, one name twice", () => {
  const zalando =
    "{ apiVersion: acid.zalan.do/v1, kind: Postgresql, metadata: { name: db }, spec: { numberOfInstances: 1 } }";
  const { spec, fields } = converted(`${zalando}\n---\n${cnpg("storage: { size: 200Mi }, storageClass: slow")}`);
  expect(spec).toEqual({ replicas: 1, storageSize: "1Gi", storageClass: "slow" });
  expect(fields("supply")).toEqual(["metadata.name", "spec.version", "spec.backup", "spec.restore"]);
  expect(fields("note")).toEqual(["spec.storage.size", "spec.storageClass", "metadata.name"]);
});

test.each([
  ["imageName: 'r.example:5000/postgis:16-3.4'", "16"],
  ["imageName: 'postgresql:18.1@sha256:17ab'", "18.1"],
  ["imageName: 'postgresql@sha256:17'", undefined],
  ["imageName: 'r.example:17/postgresql'", undefined],
  ["imageName: 'postgresql:14.9'", undefined],
  ["imageCatalogRef: { kind: ImageCatalog, name: all, major: 15 }", "15"],
])("the version of %s is %s", (field, version) => {
  const { spec, fields } = converted(cnpg(field));
  expect([spec.version, fields("supply").includes("spec.version")]).toEqual([version, !version]);
});

test.each([
  ["https://s3.depot", "http://s3.depot"],
  ["s3://depot-archive", "gs://depot-archive"],
  ["{ name: s3, key: secret }", "{ name: other, key: secret }"],
  ["barmanObjectName: vault", "barmanObjectName: missing"],
])("with %s changed to %s there is no backup, and one is asked for", (from, to) => {
  const { spec, fields } = converted(CNPG.replace(from, to));
  expect(spec.backup).toBeUndefined();
  expect(fields("supply")).toContain("spec.backup");
  expect(fields("dropped")).toContain("ScheduledBackup depot/nightly: spec");
});

test.each([
  ["@weekly", "0 0 * * 0"],
  ["0 30 4 ? * MON-FRI", "30 4 * * MON-FRI"],
  ["0 2 * * *", "2 * * * *"],
  ["@every 1h", undefined],
  ["*/5 * * * * *", undefined],
  ["0 0 25 * * *", undefined],
])("the schedule %s becomes %s", (theirs, ours) => {
  const { spec, fields } = converted(CNPG.replace("0 15 3 * * *", theirs));
  expect(spec.backup.schedules?.[0].schedule).toBe(ours);
  expect(fields("dropped").includes("ScheduledBackup depot/nightly: spec.schedule")).toBe(!ours);
});

test("a companion of another namespace is skipped, and a move names the old namespace's server", () => {
  const input = CNPG.replace("front, namespace: depot", "front, namespace: yard");
  const { manifest, skipped, findings } = converted(input, { namespace: "new" });
  expect([manifest.metadata.namespace, manifest.spec.pooler, skipped]).toEqual([
    "new",
    undefined,
    ["Pooler yard/front"],
  ]);
  expect(findings.at(-1).message).toContain("host: parcels-rw.depot.svc,");
});

test("a Kubernetes shape with a field that it cannot have is left out", () => {
  const { spec, findings } = converted(ZALANDO.replace("operator: Exists", "operater: Exists"));
  expect(spec.tolerations).toBeUndefined();
  const message = "Kubernetes has no 0.operater in it.";
  expect(findings).toContainEqual({ type: "dropped", field: "spec.tolerations", message });
});

test("an unknown field is listed or carried over, wherever it stands", () => {
  const mappings = placesInSpecs.filter((path) => valueAt(ORIGINALS, path)?.constructor === Object);
  const listed = (manifests) => convert(manifests).clusters.flatMap(({ findings }) => findings);
  const dropped = listed(ORIGINALS).filter(({ type }) => type === "dropped");
  expect(mappings.length).toBeGreaterThan(50);
  for (const path of mappings) {
    const manifests = structuredClone(ORIGINALS);
    valueAt(manifests, path).stranger = "1";
    const name = path
      .slice(1)
      .join(".")
      .replace(/\.(\d+)/g, "[$1]");
    if (dropped.some(({ field }) => `${name}.`.startsWith(`${field.split(": ").at(-1)}.`))) continue;
    expect(JSON.stringify(convert(manifests)), name).toContain("stranger");
  }
});

test("any input gives specs that fit the schema, in YAML that reads back the same", () => {
  const holds = (manifests) => {
    const conversion = convert(manifests);
    for (const { manifest, findings } of conversion.clusters) {
      expect(refusalOf(manifest.spec)).toBeUndefined();
      const asked = findings.filter(({ type }) => type === "supply").map(({ field }) => field);
      for (const key of ["replicas", "version"]) expect(key in manifest.spec).toBe(!asked.includes(`spec.${key}`));
    }
    const manifestsOut = conversion.clusters.map(({ manifest }) => manifest);
    expect(parseManifests(manifestLines(conversion).join("\n"), "output")).toEqual(manifestsOut);
  };
  fc.assert(fc.property(mutants, holds), { seed: 5, numRuns: 100 });
});
