import { z } from "trimtab";
import { parseStored } from "./stored.ts";

/** A wish that is carried out once, in an annotation on the PostgresCluster. The answer is in `status.request`. */
export interface Request {
  readonly format: 1;
  readonly id: string;
  readonly action: "switchover" | "promote-accepting-data-loss";
  /** The term that the requester saw. In any other the request is refused, so it cannot strike twice. */
  readonly term: number;
  /** A switchover may leave the choice open. */
  readonly member?: string | undefined;
}

const requestSchema: z.ZodType<Request> = z.object({
  format: z.literal(1),
  id: z.string().min(1).max(64),
  action: z.enum(["switchover", "promote-accepting-data-loss"]),
  term: z.int().min(1),
  member: z.string().max(63).optional(),
});

export function parseRequest(text: string): Request {
  return parseStored(requestSchema, text, "The request");
}
