import { z } from "trimtab";
import type { DeclaredRole } from "./catalog.ts";

export const QUERY_NAME: RegExp = /^[a-z][a-z0-9_]{0,62}$/;
export const QUERY_TYPES = ["Gauge", "Counter"] as const;
export const QUERY_PLACES = ["Primary", "Standbys", "All"] as const;

/** A query of the owner's, whose rows become the samples of one metric. */
export interface OwnersQuery {
  readonly name: string;
  readonly sql: string;
  readonly database: string;
  readonly help?: string | undefined;
  readonly type: (typeof QUERY_TYPES)[number];
  readonly runOn: (typeof QUERY_PLACES)[number];
  readonly timeoutSeconds: number;
}

export const queriesSchema: z.ZodType<readonly OwnersQuery[]> = z.array(
  z.object({
    name: z.string().regex(QUERY_NAME),
    sql: z.string(),
    database: z.string(),
    help: z.string().optional(),
    type: z.enum(QUERY_TYPES),
    runOn: z.enum(QUERY_PLACES),
    timeoutSeconds: z.int().min(1),
  }),
);

/** Whom the queries log in as, unless the owner declares that role. With no password, only the pod's socket admits it. */
export const QUERY_ROLE: DeclaredRole = {
  name: "trimtab_metrics",
  absent: false,
  logins: { own: {} },
  memberOf: ["pg_monitor"],
  connectionLimit: -1,
  createDatabase: false,
  bypassRowSecurity: false,
};
