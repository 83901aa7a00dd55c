import { z } from "zod";
import type { OpenApiSchema, Rule } from "./open-api.ts";

/** What a field builder tells CRD generation that zod has no word for. */
export interface Mark {
  /** The whole schema of the field. */
  readonly shape?: () => OpenApiSchema;
  /** Keywords to add to the schema that zod's own definition gives. */
  readonly keywords?: OpenApiSchema;
  readonly rules?: readonly Rule[];
  /** A rule that refuses nothing more than the schema does, but says what to write. */
  readonly hint?: Rule;
  readonly immutable?: { readonly message?: string | undefined };
}

export const MARK = "kubernetes";

/** What is wrong with a value, and where in it. */
export interface Problem {
  readonly message: string;
  readonly path?: readonly (string | number)[];
}

/**
 * Carries a mark as a zod check. Checks, unlike zod's metadata, survive `.max()`, `.extend()` and the like, and zod
 * refuses the operations that would lose them.
 */
export function marked<Schema extends z.ZodType>(
  schema: Schema,
  mark: Mark,
  problemsIn: (value: z.output<Schema>) => Iterable<Problem> = () => [],
): Schema {
  const def = { check: MARK, mark };
  const check = new z.core.$ZodCheck(def);
  check._zod.check = ({ value, issues }: z.core.ParsePayload): void => {
    for (const { message, path = [] } of problemsIn(value as z.output<Schema>)) {
      issues.push({ code: "custom", input: value, message, path: [...path] });
    }
  };
  return schema.check(check as z.core.$ZodCheck<z.output<Schema>>);
}
