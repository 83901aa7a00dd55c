import { APP } from "../api/names.ts";
import type { DeclaredDatabase } from "../protocol/catalog.ts";
import { type Change, quoted } from "./change.ts";

export interface FoundDatabase {
  readonly name: string;
  readonly owner: string;
}

export const FIND_DATABASES: string = "select datname as name, pg_get_userbyid(datdba) as owner from pg_database";

export function databaseChanges(declared: readonly DeclaredDatabase[], found: readonly FoundDatabase[]): Change[] {
  return declared.flatMap((database): Change[] => {
    const { name } = database;
    const sql = statementFor(
      database,
      found.find((each) => each.name === name),
    );
    return sql ? [{ kind: "database", name, sql }] : [];
  });
}

function statementFor({ name, absent, owner }: DeclaredDatabase, found: FoundDatabase | undefined): string | undefined {
  if (absent) return found && `drop database ${quoted(name)} with (force)`;
  // Anyone may connect to template1, and so keep it from being copied.
  if (!found) return `create database ${quoted(name)} owner ${quoted(owner ?? APP)} template template0`;
  if (owner === undefined || owner === found.owner) return undefined;
  return `alter database ${quoted(name)} owner to ${quoted(owner)}`;
}
