import { z } from "trimtab";
import { parametersSchema } from "./plan.ts";
import { parseStored } from "./stored.ts";

/** What a drill's pod is asked to do. */
const taskSchema = z.object({
  format: z.literal(1),
  archive: z.string(),
  processes: z.int().min(1),
  parameters: parametersSchema,
  query: z.string().optional(),
  database: z.string(),
});

/** What it leaves as its termination message. */
const outcomeSchema = z.object({
  format: z.literal(1),
  failure: z.string().optional(),
  restoreSeconds: z.int().optional(),
  seconds: z.int().optional(),
});

/** What the controller tells the agents of the drills so far, for their metrics. */
const summarySchema = z.object({
  format: z.literal(1),
  failed: z.boolean(),
  lastPassed: z.string().optional(),
  seconds: z.int().optional(),
});

export type DrillTask = z.output<typeof taskSchema>;
export type DrillOutcome = z.output<typeof outcomeSchema>;
export type DrillSummary = z.output<typeof summarySchema>;

/** In base64, since the kubelet rewrites dollar signs in a variable's value. */
export function formatTask(task: DrillTask): string {
  return Buffer.from(JSON.stringify(task)).toString("base64");
}

export function parseTask(text: string): DrillTask {
  return parseStored(taskSchema, Buffer.from(text, "base64").toString(), "The drill's task");
}

export function parseOutcome(text: string): DrillOutcome {
  return parseStored(outcomeSchema, text, "The drill's outcome");
}

export function parseSummary(text: string): DrillSummary {
  return parseStored(summarySchema, text, "The summary of drills");
}
