import { duration, quantity, type Rule, withRules, z } from "trimtab";
import { MAX_REPLICAS } from "./names.ts";

function atLeast(least: string, example: string): ReturnType<typeof quantity> {
  return withRules(quantity(), {
    rule: `quantity(string(self)).compareTo(quantity('${least}')) >= 0`,
    message: `write at least ${least}, with its unit, such as "${example}"`,
  });
}

type Timing = z.ZodDefault<z.ZodString>;

function paced(window: string, coolDown: string): { window: Timing; coolDown: Timing } {
  return {
    window: duration().default(window).describe("For how long the evidence must hold."),
    coolDown: duration().default(coolDown).describe("The least time between two changes, or two equal Events."),
  };
}

function downWindow(length: string): Timing {
  return duration().default(length).describe("For how long the load must stay low before a step back.");
}

const mode = z
  .enum(["Apply", "Recommend"])
  .default("Apply")
  .describe("Recommend changes nothing, and says in an Event and in status what Apply would do.");

const storage = z.object({
  max: atLeast("1Gi", "500Gi").describe("The largest size of a volume."),
  horizon: duration().default("3h").describe("Volumes grow when one would be full within this time."),
  mode,
  ...paced("5m", "1h"),
});

const wal = z.object({
  threshold: atLeast("64Mi", "2Gi")
    .optional()
    .describe("How much WAL a slot or the archiver may hold back. A tenth of the volume unless given."),
  ...paced("5m", "1h"),
});

const replicas = z.object({
  max: z.int().min(2).max(MAX_REPLICAS).describe("The most servers. The fewest is spec.replicas."),
  activeSessions: z.int().min(1).max(1000).default(4).describe("How many queries a standby should run at once."),
  deleteClaims: z.boolean().default(false).describe("Deletes the claim of a standby that it has removed."),
  mode,
  ...paced("5m", "15m"),
  downWindow: downWindow("1h"),
});

const resources = withRules(
  z.object({
    maxCpu: atLeast("100m", "4").optional().describe("The largest CPU request. Without it that is left alone."),
    maxMemory: atLeast("128Mi", "16Gi")
      .optional()
      .describe("The largest memory request. Without it that is left alone."),
    mode,
    ...paced("30m", "6h"),
    downWindow: downWindow("24h"),
  }),
  { rule: "has(self.maxCpu) || has(self.maxMemory)", message: "write maxCpu, maxMemory or both" },
);

const pool = z.object({
  max: z.int().min(1).max(10_000).describe("The largest pool. The smallest is spec.pooler.poolSize."),
  mode,
  ...paced("1m", "5m"),
  downWindow: downWindow("1h"),
});

const settings = z.object({
  maxWorkMem: atLeast("4Mi", "64Mi").default("64Mi").describe("The largest work_mem."),
  maxWalSize: atLeast("1Gi", "16Gi").default("16Gi").describe("The largest max_wal_size."),
  mode,
  ...paced("10m", "30m"),
});

const standbys = z.object({
  maxLag: atLeast("32Mi", "1Gi").default("1Gi").describe("A standby with less WAL to replay is never too far behind."),
  catchUpWithin: duration().default("1h").describe("Nor is one that would catch up within this time."),
  mode,
  ...paced("15m", "6h"),
});

const vacuum = z.object({
  age: z
    .int()
    .min(10_000)
    .max(1_500_000_000)
    .default(500_000_000)
    .describe("The age of a database, in transactions or multixacts, at which it is vacuumed."),
  budget: duration().default("1h").describe("A round begins no further table after this time."),
  mode,
  ...paced("5m", "1h"),
});

const baseline = z.object({
  factor: z.int().min(2).max(1000).default(4).describe("How many times higher or lower than usual a figure must be."),
  history: duration().default("24h").describe("How far back the baseline reaches. Nothing is reported before that."),
  ...paced("5m", "1h"),
});

export const autopilotSpec = z.object({
  intervalSeconds: z
    .int()
    .min(1)
    .max(300)
    .default(10)
    .describe("How often each server is measured. A reading is the mean over six intervals."),
  storage: storage.optional().describe("Grows the volumes before they fill."),
  wal: wal.optional().describe("Traces WAL that piles up to a slot or the archiver."),
  replicas: replicas.optional().describe("Adds and removes standbys as the load of reads changes."),
  resources: resources.optional().describe("Lets the requests follow the load, from those of spec.resources up."),
  pool: pool.optional().describe("Grows the pooler's pools while clients wait, within max_connections."),
  settings: settings.optional().describe("Sizes and tunes the parameters that spec.parameters leaves open."),
  standbys: standbys.optional().describe("Gives a standby that is corrupt or hopelessly behind a new copy."),
  vacuum: vacuum.optional().describe("Vacuums a database that approaches wraparound."),
  baseline: baseline.optional().describe("Reports a sharp departure from the cluster's usual load."),
});

/** On the whole PostgresCluster. */
export const autopilotRules: readonly Rule[] = [
  {
    rule: "!has(self.spec.autopilot) || !has(self.spec.autopilot.pool) || has(self.spec.pooler)",
    message: "there is no pool to size: write spec.pooler, or remove autopilot.pool",
    fieldPath: ".spec.autopilot.pool",
  },
  {
    rule: "!has(self.spec.autopilot) || !has(self.spec.autopilot.replicas) || self.spec.replicas >= 2",
    message: "the load of reads is measured on standbys: write at least 2 replicas, or remove autopilot.replicas",
    fieldPath: ".spec.autopilot.replicas",
  },
];

const finding = z.object({
  key: z.string(),
  since: z.string().describe("Since when it has held."),
  evidence: z.string().optional().describe("What was seen. Absent until it has been reported."),
  advice: z.string().optional().describe("What the autopilot would do, or what you should."),
});

const track = z.object({
  findings: z.array(finding).optional().describe("What holds now, and has not been acted on."),
  lastChange: z.string().optional().describe("When it last changed something."),
  takenBack: z.string().optional().describe("When it last took back a choice that could not be carried out."),
  reported: z.record(z.string(), z.string()).optional().describe("When each finding was last reported."),
});

const requests = z.object({ cpuMillis: z.int().optional(), memoryMiB: z.int().optional() });

const errand = z
  .object({ id: z.string(), member: z.string(), podUid: z.string(), term: z.int() })
  .optional()
  .describe("What a member has been asked to do, and has not finished.");

const usual = z.object({
  mean: z.number().describe("Of the figure's logarithm."),
  variance: z.number(),
  last: z.number().optional().describe("The figure since `at`."),
});

export const autopilotStatus = z.object({
  storage: track.extend({ size: quantity().optional().describe("The size that it has chosen.") }).optional(),
  wal: track.optional(),
  replicas: track
    .extend({
      count: z.int().optional().describe("The number of servers that it has chosen."),
      addedAt: z.array(z.number()).optional().describe("The reads a second at which each standby was added."),
      removed: z.string().optional().describe("The member whose claim is yet to be deleted."),
    })
    .optional(),
  resources: track
    .extend({
      requests: requests.optional().describe("The requests that it has chosen."),
      previous: requests.optional().describe("What it goes back to if a pod with those finds no place."),
    })
    .optional(),
  pool: track.extend({ size: z.int().optional().describe("The pool size that it has chosen.") }).optional(),
  settings: track
    .extend({
      sizedFor: requests.optional().describe("The resources that the parameters are sized for."),
      smallestPodMiB: z.int().optional().describe("The memory of a pod that has yet to get the larger request."),
      workMemMiB: z.int().optional().describe("The work_mem that the load has called for."),
      maxWalSizeMiB: z.int().optional().describe("The max_wal_size that the load has called for."),
      parameters: z.record(z.string(), z.string()).optional().describe("The parameters that follow from these."),
    })
    .optional(),
  standbys: track.extend({ errand }).optional(),
  vacuum: track.extend({ errand }).optional(),
  baseline: track
    .extend({
      at: z.string().optional().describe("Up to when the load has been learnt."),
      learntSeconds: z.number().optional(),
      usual: z.record(z.string(), usual).optional(),
    })
    .optional(),
});

export type AutopilotSpec = z.output<typeof autopilotSpec>;
export type AutopilotStatus = z.output<typeof autopilotStatus>;
export type ActionName = keyof AutopilotStatus;
export type Options<Name extends ActionName> = NonNullable<AutopilotSpec[Name]>;
export type State<Name extends ActionName> = NonNullable<AutopilotStatus[Name]>;
export type Track = z.output<typeof track>;
export type Requests = z.output<typeof requests>;
export type Errand = NonNullable<z.output<typeof errand>>;
