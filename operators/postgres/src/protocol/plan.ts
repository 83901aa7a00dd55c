import { z } from "trimtab";
import type { Parameters } from "../config/postgresql-conf.ts";
import { type BackupPlan, backupPlanSchema } from "./backup.ts";
import { type OwnersQuery, queriesSchema } from "./queries.ts";
import { parseStored } from "./stored.ts";

/** What the controller asks of the agents: the part of the spec that needs no new pod. */
export interface Plan {
  readonly format: 1;
  readonly replicas: number;
  /** If the data is of an earlier one, the members check whether it can be upgraded. */
  readonly major: number;
  readonly synchronous: boolean;
  /** Whether the primary of two goes on committing while its standby is away. */
  readonly continueAlone: boolean;
  readonly defaults: Parameters;
  readonly parameters: Parameters;
  readonly queries?: readonly OwnersQuery[] | undefined;
  readonly hba: readonly string[];
  readonly acceptCollation?: string | undefined;
  readonly backup?: BackupPlan | undefined;
  /** The spec names a source of data, so no empty database is made. */
  readonly restoring?: boolean | undefined;
}

/** The plan's key in its ConfigMap. */
export const PLAN_KEY = "plan.json";

export const parametersSchema: z.ZodType<Parameters> = z.record(z.string(), z.string());

const planSchema: z.ZodType<Plan> = z.object({
  format: z.literal(1),
  replicas: z.int().min(1),
  major: z.int(),
  synchronous: z.boolean(),
  continueAlone: z.boolean(),
  defaults: parametersSchema,
  parameters: parametersSchema,
  queries: queriesSchema.optional(),
  hba: z.array(z.string()),
  acceptCollation: z.string().optional(),
  backup: backupPlanSchema.optional(),
  restoring: z.boolean().optional(),
});

export function parsePlan(text: string): Plan {
  return parseStored(planSchema, text, `The ConfigMap's ${PLAN_KEY}`);
}
