import { z } from "trimtab";
import { POOLER, REPLICATOR, SUPERUSER } from "../api/names.ts";
import { parseStored } from "./stored.ts";

export const OPERATOR_ROLES: readonly string[] = [SUPERUSER, REPLICATOR, POOLER];

/** Their members reach the server's files or run programs as it, and so can make themselves superusers. */
export const HOST_ACCESS_ROLES: readonly string[] = [
  "pg_read_server_files",
  "pg_write_server_files",
  "pg_execute_server_program",
];

export const ALTERNATE_SUFFIX = "~alt";

/** The second login of a role whose password is rotated. Its sessions act as that role. */
export function alternateOf(role: string): string {
  return role + ALTERNATE_SUFFIX;
}

/** Leave to log in. Without a verifier, the password stays as it is. */
export interface Login {
  readonly verifier?: string | undefined;
}

export interface Logins {
  readonly own?: Login | undefined;
  readonly alternate?: Login | undefined;
}

export interface DeclaredRole {
  readonly name: string;
  readonly absent: boolean;
  readonly logins: Logins;
  readonly memberOf: readonly string[];
  /** -1 for none. */
  readonly connectionLimit: number;
  readonly createDatabase: boolean;
  readonly bypassRowSecurity: boolean;
}

export interface DeclaredExtension {
  readonly name: string;
  readonly absent: boolean;
  readonly version?: string | undefined;
  readonly schema?: string | undefined;
}

export interface DeclaredDatabase {
  readonly name: string;
  readonly absent: boolean;
  readonly owner?: string | undefined;
  readonly extensions: readonly DeclaredExtension[];
}

/**
 * The roles, databases and extensions that the controller asks of the primary. It holds verifiers and no password, so
 * naming a Secret in the spec does not show a pod what is in it.
 */
export interface Catalog {
  readonly format: 1;
  readonly roles: readonly DeclaredRole[];
  readonly databases: readonly DeclaredDatabase[];
}

const entry = { name: z.string(), absent: z.boolean() };
const login = z.object({ verifier: z.string().startsWith("SCRAM-SHA-256$").optional() }).optional();

const catalogSchema: z.ZodType<Catalog> = z.object({
  format: z.literal(1),
  roles: z.array(
    z.object({
      ...entry,
      logins: z.object({ own: login, alternate: login }),
      memberOf: z.array(z.string()),
      connectionLimit: z.int().min(-1),
      createDatabase: z.boolean(),
      bypassRowSecurity: z.boolean(),
    }),
  ),
  databases: z.array(
    z.object({
      ...entry,
      owner: z.string().optional(),
      extensions: z.array(z.object({ ...entry, version: z.string().optional(), schema: z.string().optional() })),
    }),
  ),
});

export function parseCatalog(text: string): Catalog {
  return parseStored(catalogSchema, text, "The list of declared roles and databases");
}
