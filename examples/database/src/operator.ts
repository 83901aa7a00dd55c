import { randomBytes } from "node:crypto";
import {
  defineController,
  defineKind,
  defineOperator,
  formatSelector,
  type Intent,
  immutable,
  isReady,
  type Live,
  quantity,
  withRules,
  z,
} from "trimtab";
import { Secret, Service, StatefulSet } from "trimtab/kinds";

export const Database = defineKind({
  group: "example.com",
  version: "v1alpha1",
  kind: "Database",
  shortNames: ["db"],
  description: "PostgreSQL servers, each with a volume of its own.",
  spec: z.object({
    replicas: z.int().min(1).max(5).default(1).describe("Number of servers."),
    image: z.string().max(253).regex(/^\S+$/).describe("A PostgreSQL image, such as postgres:15.3."),
    storageSize: immutable(
      withRules(quantity(), { rule: "sign(quantity(string(self))) > 0", message: "must be above zero, such as 10Gi" }),
    ).describe("Size of each server's volume."),
  }),
  status: z.object({ phase: z.enum(["Progressing", "Running"]), replicas: z.int(), selector: z.string() }),
  rules: [
    {
      rule: "self.metadata.name.matches('^[a-z][-a-z0-9]{0,51}$')",
      message: "the name is also a StatefulSet's: use at most 52 letters, digits and dashes, starting with a letter",
    },
  ],
  columns: { Replicas: "spec.replicas", Phase: "status.phase" },
  scale: { spec: "spec.replicas", status: "status.replicas", selector: "status.selector" },
});

function labelsFor(database: Live<typeof Database>): Record<string, string> {
  return { "app.kubernetes.io/name": "database", "app.kubernetes.io/instance": database.metadata.name };
}

function statefulSetFor(database: Live<typeof Database>): Intent<typeof StatefulSet> {
  const { name } = database.metadata;
  const { replicas, image, storageSize } = database.spec;
  return {
    spec: {
      replicas,
      serviceName: name,
      selector: { matchLabels: labelsFor(database) },
      template: {
        metadata: { labels: labelsFor(database) },
        spec: {
          containers: [
            {
              name: "postgres",
              image,
              env: [
                { name: "POSTGRES_PASSWORD", valueFrom: { secretKeyRef: { name, key: "password" } } },
                { name: "PGDATA", value: "/data/postgres" },
              ],
              readinessProbe: { tcpSocket: { port: 5432 } },
              volumeMounts: [{ name: "data", mountPath: "/data" }],
            },
          ],
        },
      },
      volumeClaimTemplates: [
        {
          metadata: { name: "data" },
          spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: storageSize } } },
        },
      ],
    },
  };
}

function newPassword(): Intent<typeof Secret> {
  return { stringData: { password: randomBytes(24).toString("base64url") } };
}

const databases = defineController(Database, {
  owns: [StatefulSet, Service, Secret],
  async reconcile(database, ctx) {
    // The volumes outlive the Database, and are of no use without their password.
    await ctx.ensure(Secret, database.metadata.name, newPassword, { retain: true });
    await ctx.apply(Service, { spec: { clusterIP: "None", selector: labelsFor(database), ports: [{ port: 5432 }] } });
    const servers = await ctx.apply(StatefulSet, statefulSetFor(database));

    ctx.status.replicas = servers.status?.replicas ?? 0;
    ctx.status.selector = formatSelector(labelsFor(database));
    ctx.status.phase = isReady(servers) ? "Running" : "Progressing";
    if (ctx.status.phase !== "Running") return ctx.wait("RollingOut", "Servers are starting or stopping");
  },
});

export default defineOperator({ name: "database", controllers: [databases] });
