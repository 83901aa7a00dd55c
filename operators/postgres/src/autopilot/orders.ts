import { z } from "trimtab";
import { GROUP } from "../api/names.ts";
import { parseStored } from "../protocol/stored.ts";

/** On a database pod, from the controller: its `Orders`. They are not in the plan, whose every change costs readiness. */
export const AUTOPILOT_ANNOTATION: string = `${GROUP}/autopilot`;

/** Each id is tried once, and only in this term. */
const errand = { id: z.string().max(64), term: z.int() };

const task = z.discriminatedUnion("do", [
  z.object({ do: z.literal("copy"), ...errand }),
  z.object({ do: z.literal("vacuum"), ...errand, age: z.int().min(1), budgetMs: z.number().min(0) }),
]);

const ordersSchema = z.object({
  format: z.literal(1),
  intervalMs: z.int().min(100),
  /** The age from which a database is reported. */
  age: z.int().min(1).optional(),
  task: task.optional(),
});

/** What the autopilot asks of one agent. Without them it measures nothing. */
export type Orders = z.output<typeof ordersSchema>;
export type Task = z.output<typeof task>;

export function parseOrders(text: string): Orders {
  return parseStored(ordersSchema, text, "The autopilot's orders");
}
