import type { DeclaredExtension } from "../protocol/catalog.ts";
import { type Change, quoted } from "./change.ts";

/** What one database has, and what the image offers it. */
export interface FoundExtensions {
  readonly installed: readonly { readonly name: string; readonly version: string; readonly schema: string }[];
  readonly offered: readonly {
    readonly name: string;
    readonly version: string;
    readonly isDefault: boolean;
    /** Its author vouches that its script is safe beside other people's objects. */
    readonly trusted: boolean;
    /** The schema that it insists on. */
    readonly schema: string | null;
    readonly requires: readonly string[] | null;
  }[];
  /** A schema is `shared` if it has a function or operator that is not a superuser's. */
  readonly schemas: readonly { readonly name: string; readonly shared: boolean }[];
}

const rowsOf = (query: string): string => `(select coalesce(json_agg(r), '[]') from (${query}) r)`;
const ORDINARY: string = "(select oid from pg_authid where not rolsuper)";

/** Takes the names of the declared extensions. */
export const FIND_EXTENSIONS: string = `select
  ${rowsOf(`select extname as name, extversion as version, nspname as schema
    from pg_extension join pg_namespace n on n.oid = extnamespace`)} as installed,
  ${rowsOf(`select name, version, version = default_version as "isDefault", trusted, schema, requires
    from pg_available_extension_versions join pg_available_extensions using (name) where name = any($1)`)} as offered,
  ${rowsOf(`select nspname as name, oid in (select pronamespace from pg_proc where proowner in ${ORDINARY}
    union select oprnamespace from pg_operator where oprowner in ${ORDINARY}) as shared from pg_namespace`)} as schemas`;

/** Drops come first, from the end of the list, since an extension is declared after those that it needs. */
export function inWorkingOrder(declared: readonly DeclaredExtension[]): DeclaredExtension[] {
  return [...declared.filter(({ absent }) => absent).reverse(), ...declared.filter(({ absent }) => !absent)];
}

export function extensionChange(declared: DeclaredExtension, found: FoundExtensions): Change | undefined {
  const { name, absent, version, schema: asked } = declared;
  const subject = { kind: "extension", name } as const;
  const installed = found.installed.find((each) => each.name === name);
  if (absent) return installed && { ...subject, sql: `drop extension ${quoted(name)} restrict` };
  const offer = found.offered.find(
    (each) => each.name === name && (version === undefined ? each.isDefault : each.version === version),
  );
  // With no schema named, PostgreSQL would take the first of the agent's search path, which is pg_catalog.
  const schema = asked ?? installed?.schema ?? offer?.schema ?? "public";
  const runsScript = !installed || (version !== undefined && version !== installed.version);
  const moves = installed !== undefined && installed.schema !== schema;
  if (!runsScript && !moves) return undefined;
  if (runsScript && !offer) {
    const what = version === undefined ? "it" : `its version ${quoted(version)}`;
    return { ...subject, refusal: `the image does not have ${what}` };
  }

  // The script runs as superuser and searches these schemas, where it could call another's function by mistake.
  const required = found.installed.filter((each) => offer?.requires?.includes(each.name));
  const searched = [schema, ...required.map((each) => each.schema)];
  const shared = found.schemas.find((each) => each.shared && searched.includes(each.name));
  if (runsScript && !offer?.trusted && shared) {
    const refusal = `its script would run as superuser beside other roles' functions in schema ${quoted(shared.name)}: give it another schema, or run the command yourself`;
    return { ...subject, refusal };
  }

  const [extension, target] = [`extension ${quoted(name)}`, quoted(schema)];
  const statements = [
    !found.schemas.some((each) => each.name === schema) &&
      `create schema ${target}; grant usage on schema ${target} to public`,
    !installed && `create ${extension} schema ${target}${version === undefined ? "" : ` version ${quoted(version)}`}`,
    moves && `alter ${extension} set schema ${target}`,
    installed && runsScript && version !== undefined && `alter ${extension} update to ${quoted(version)}`,
  ];
  return { ...subject, sql: statements.filter(Boolean).join("; ") };
}
