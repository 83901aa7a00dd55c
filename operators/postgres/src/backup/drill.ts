import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Clock, type Logger, messageOf } from "trimtab";
import type { Postmaster } from "../agent/postmaster.ts";
import { ProgramError } from "../agent/programs.ts";
import { Session } from "../agent/session.ts";
import { POSTGRES_PORT, SUPERUSER } from "../api/names.ts";
import type { DrillOutcome, DrillTask } from "../protocol/drill.ts";
import type { Repository } from "../protocol/repository.ts";
import { Backrest, type BackrestOptions } from "./backrest.ts";
import { fetchBackup, findCourse, type Recovery, replay } from "./recovery.ts";

export interface DrillOptions extends BackrestOptions {
  readonly task: DrillTask;
  readonly repository: Repository;
  readonly major: number;
  /** An empty folder, for the data. */
  readonly dataDir: string;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly log: Logger;
}

const READER = "trimtab_drill";
const SHOWN_CHARACTERS = 600;

/** Restores all that the archive holds, and checks it. It writes nothing to the repository. */
export async function drill(options: DrillOptions): Promise<DrillOutcome> {
  const { task, repository, major, dataDir, clock, log } = options;
  const began = clock.monotonic();
  const seconds = (): number => Math.ceil((clock.monotonic() - began) / 1000);
  let said: string | undefined;
  const onProgress = (message: string): void => {
    if (message !== said) log.info(message);
    said = message;
  };
  const [backrest, folder] = [new Backrest(options), join(options.folder, "server")];
  const recovery = { ...options, backrest, folder, parameters: task.parameters, onProgress };
  try {
    await backrest.configure(repository, { "process-max": task.processes });
    for (const dir of [dataDir, folder]) await mkdir(dir, { recursive: true, mode: 0o700 });
    const course = await findCourse(recovery, { archive: task.archive }, major);
    await fetchBackup(recovery, course);
    const restoreSeconds = await replay(recovery, course, {}, async (server) => {
      const restored = seconds();
      await checkStructure(recovery, task);
      if (task.query !== undefined) await askQuery(server, folder, task.database, task.query);
      return restored;
    });
    return { format: 1, restoreSeconds, seconds: seconds() };
  } catch (error) {
    return { format: 1, failure: messageOf(error).slice(0, SHOWN_CHARACTERS) };
  }
}

async function checkStructure(
  { programs, folder, signal, onProgress }: Recovery,
  { processes }: DrillTask,
): Promise<void> {
  onProgress("Checking every table and index");
  const server = [`--host=${folder}`, `--port=${POSTGRES_PORT}`, `--username=${SUPERUSER}`];
  const flags = ["--all", "--install-missing", "--heapallindexed", "--on-error-stop", `--jobs=${processes}`];
  const env = { PGOPTIONS: "-c default_transaction_read_only=off -c statement_timeout=0" };
  try {
    await programs.run("pg_amcheck", [...server, ...flags], signal, { env });
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    throw new Error(
      `pg_amcheck: ${(error.output.slice(0, SHOWN_CHARACTERS) || error.complaint).replace(/\s+/g, " ").trim()}`,
    );
  }
}

async function askQuery(server: Postmaster, folder: string, database: string, query: string): Promise<void> {
  await server.aside(`create role ${READER} login bypassrls in role pg_read_all_data`);
  const quoted = `"${database.replaceAll('"', '""')}"`;
  let session: Session | undefined;
  try {
    await server.aside(`grant connect on database ${quoted} to ${READER}`);
    const options = '-c search_path="$user",public -c default_transaction_read_only=on';
    session = await Session.connect({ host: folder, port: POSTGRES_PORT, user: READER, database, ssl: false, options });
    const values = (await session.rows(query)).flatMap((row) => Object.values(row));
    if (values.length !== 1 || values[0] !== true) throw new Error("it does not give one row with the one value true");
  } catch (error) {
    throw new Error(`spec.backup.drill.query: ${messageOf(error)}`);
  } finally {
    session?.close();
  }
}
