import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import { ownersLine } from "../config/hba.ts";
import { ProgramError, type Programs } from "./programs.ts";
import type { Session } from "./session.ts";

/**
 * What would keep a server from starting with this postgresql.conf, if anything.
 * Asked for the size of its shared memory, PostgreSQL parses the file, compares the settings with one another and loads
 * the preloaded libraries. It also locks its data directory, so it gets one with nothing but the control file.
 */
export async function startupObjection(
  programs: Programs,
  dataDir: string,
  scratch: string,
  conf: string,
): Promise<string | undefined> {
  await rm(scratch, { recursive: true, force: true });
  await mkdir(join(scratch, "global"), { recursive: true, mode: 0o700 });
  for (const file of ["PG_VERSION", "global/pg_control"]) await copyFile(join(dataDir, file), join(scratch, file));
  await writeFile(join(scratch, "postgresql.auto.conf"), "");
  await writeFile(join(scratch, "postgresql.conf"), conf);
  try {
    const neededMb = Number(await programs.run("postgres", ["-C", "shared_memory_size", "-D", scratch]));
    const nodeMb = Math.floor(totalmem() / 2 ** 20);
    if (neededMb <= nodeMb) return undefined;
    return `shared_buffers and max_connections ask for ${neededMb} MB of shared memory, and the node has ${nodeMb} MB`;
  } catch (error) {
    if (error instanceof ProgramError) return error.complaint;
    throw error;
  }
}

/** What the running server, which knows its extensions' parameters too, objects to in the file now on disk. */
export async function confObjection(session: Session): Promise<string | undefined> {
  // A restart that a changed parameter needs is an error in this view. That of a removed one has no name.
  const rows = await session.rows<{ name: string; error: string }>(
    `select f.name, f.error from pg_file_settings f left join pg_settings s on lower(s.name) = lower(f.name)
     where f.error is not null and f.name is not null and s.context is distinct from 'postmaster'`,
  );
  return rows.map(({ name, error }) => `parameter "${name}": ${error}`).join("; ") || undefined;
}

/** What the running server objects to in the pg_hba.conf now on disk, which holds the owner's `lines`. */
export async function hbaObjection(session: Session, lines: readonly string[]): Promise<string | undefined> {
  // A few faults have no message in this view, but leave the rest of their row empty.
  const [row] = await session.rows<{ line: number; error: string | null }>(
    "select line_number as line, error from pg_hba_file_rules where error is not null or type is null order by 1",
  );
  return row && `line ${JSON.stringify(ownersLine(lines, row.line))}: ${row.error ?? "it is not valid"}`;
}
