import { Affinity, PodTemplateSpec, ResourceRequirements, Toleration } from "../../kinds/index.ts";
import {
  boundedMap,
  defineKind,
  dnsLabel,
  duration,
  immutable,
  intOrString,
  listMap,
  listSet,
  quantity,
  withRules,
  z,
} from "../index.ts";

const storage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ephemeral"), note: z.string().optional() }).describe("Lost with the pod."),
  withRules(
    z.object({ type: z.literal("claim"), size: quantity(), "class-name": z.string().optional(), note: z.string() }),
    { rule: "sign(quantity(string(self.size))) > 0", message: "a claim's size must be above zero" },
  ),
]);

const options = z.object({
  tier: z.enum(["gold", "silver"]).describe("How well it is served."),
  mode: z.string().nullable(),
  level: z.union([z.literal(1), z.literal(2)]),
  ratio: z.number().gt(0).lte(1),
  even: z.int32().multipleOf(2),
  count: z.int(),
  code: z.string().min(2).max(4).startsWith("x").endsWith("z"),
  word: z.string().regex(/^\S+ .$/),
  slug: dnsLabel(),
  every: duration(),
  id: z.uuid(),
  email: z.email(),
  at: z.iso.datetime({ offset: true }),
  day: z.iso.date(),
  url: z.url({ protocol: /^https?$/ }),
  host: z.hostname(),
  ip: z.ipv6(),
  net: z.cidrv4(),
  blob: z.base64(),
  tag: z.templateLiteral(["v", z.int()]),
  port: intOrString(),
  surge: z.union([z.int().min(0), z.string().regex(/^\d+%$/)]),
  size: quantity(),
  any: z.unknown(),
  loose: z.looseObject({ known: z.int().optional() }),
  labels: z.record(z.string(), z.string()),
  parameters: boundedMap(
    z
      .string()
      .max(8)
      .regex(/^[a-z_]+$/),
    z.string().max(20),
    2,
  ),
  weights: z.partialRecord(z.enum(["read", "write"]), z.int()),
  ports: listMap(z.object({ name: dnsLabel(), number: immutable(z.int().optional()) }), "name").max(3),
  zones: listSet(z.string()),
  storage,
  volumes: z.array(storage).max(8),
  sources: z.array(
    z.discriminatedUnion("from", [
      z.object({ from: z.literal("git"), repo: z.string() }),
      z.object({ from: z.literal("none").default("none") }),
    ]),
  ),
  range: withRules(z.object({ min: z.int(), max: z.int().optional() }), {
    rule: "self.min <= self.?max.orValue(100)",
    messageExpression: "'lower min to %s'.format([self.?max.orValue(100)])",
    fieldPath: ".min",
  }),
  region: immutable(z.string()),
  backup: z.object({ bucket: immutable(z.string(), "a backup stays in its bucket"), keep: z.int().optional() }),
  resources: ResourceRequirements.describe("What each pod may use."),
  affinity: Affinity,
  tolerations: z.array(Toleration),
  template: PodTemplateSpec,
});

/** A kind with one of everything, because each new CRD costs two seconds. */
export const Widget = defineKind({
  group: "schema.example.com",
  version: "v1",
  kind: "Widget",
  description: "A kind with one of everything.",
  shortNames: ["wdg"],
  categories: ["gadgets"],
  spec: options.partial().extend({
    image: z.string().describe("What to run.").max(20),
    replicas: z.int().min(1).max(5).default(1),
    probe: withRules(z.object({ period: z.int().default(10), timeout: z.int().default(1) }), {
      rule: "self.timeout < self.period",
    }).prefault({}),
  }),
  status: z.object({ replicas: z.int(), selector: z.string(), reached: quantity() }),
  rules: [
    { rule: "size(self.metadata.name) <= 12 && !self.metadata.name.contains('.')", message: "use a short plain name" },
    {
      rule: `!has(oldSelf.status) || !has(oldSelf.status.reached) || !has(self.spec.size) ||
        !quantity(string(self.spec.size)).isLessThan(quantity(string(oldSelf.status.reached))) // it only grows`,
      messageExpression: "'write at least ' + string(oldSelf.status.reached)",
      message: "cannot shrink",
      fieldPath: ".spec.size",
    },
  ],
  columns: {
    Replicas: "spec.replicas",
    Ready: { condition: "Ready" },
    Size: "spec.size",
    Team: "metadata.labels.example.com/team",
    Why: { condition: "Ready", show: "reason", wide: true },
    Zone: { jsonPath: ".spec.zones[0]", type: "string", wide: true },
  },
  scale: { spec: "spec.replicas", status: "status.replicas", selector: "status.selector" },
});

export const Octopus = defineKind({
  group: "schema.example.com",
  version: "v1",
  kind: "Octopus",
  plural: "octopodes",
  scope: "Cluster",
  spec: z.object({ arms: z.int().default(8) }),
  status: false,
});
