import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { SUPERUSER } from "../api/names.ts";
import type { Upstream } from "../protocol/situation.ts";
import { slotName } from "../protocol/slots.ts";
import type { Programs } from "./programs.ts";
import type { Parts, Turn } from "./role.ts";
import { askSource, primaryConninfo } from "./source.ts";
import { dataIn, makeStandby } from "./volume.ts";

export function initialize({ volume, programs, signal }: Parts): Promise<void> {
  return volume.replaceData((dir) => initdb(programs, dir, signal));
}

export async function initdb(programs: Programs, dir: string, signal: AbortSignal): Promise<void> {
  const flags = ["--data-checksums", "--encoding=UTF8", "--locale=C.UTF-8", "--auth=reject", "--no-instructions"];
  await programs.run("initdb", ["--pgdata", dir, "--username", SUPERUSER, ...flags], signal);
}

/**
 * Data that the member already has stays until the copy is complete. The server must be stopped.
 *
 * @param keepsSlot leaves the member's slot where it is, so that the old data can stream again if the copy is given up
 */
export async function clone(parts: Parts, turn: Turn, upstream: Upstream, keepsSlot: boolean = false): Promise<void> {
  const { volume, files, programs, signal } = parts;
  await files.writeCredentials(turn.credentials);
  await volume.replaceData(async (dir) => {
    // Under the member's own name, the WAL stream of the copy would acknowledge commits.
    const extra = { application_name: "clone", options: "-c wal_sender_timeout=2min" };
    const source = ["--dbname", primaryConninfo(parts, turn, upstream, extra)];
    const flags = ["--wal-method=stream", "--checkpoint=fast", "--no-manifest", "--no-password"];
    const slot = keepsSlot ? [] : ["--slot", slotName(upstream.term, turn.self.name)];
    await programs.run("pg_basebackup", ["--pgdata", dir, ...source, ...slot, ...flags], signal);
    await askSource(parts, turn, upstream);
    if ((await dataIn(dir)).system.id !== turn.record.system.id) throw new Error("The copy is of another database");
    await makeStandby(dir);
  });
  await volume.remember({ lineage: { term: upstream.term, as: "follower" } });
}

/** Undoes what the leader does not have. If it fails, the data is unusable. The server must have shut down cleanly. */
export async function rewind(parts: Parts, turn: Turn, upstream: Upstream): Promise<void> {
  const { volume, programs, signal } = parts;
  const { dataDir } = volume;
  await volume.remember({ lineage: { term: upstream.term, as: "rewinding" } });
  // The agent keeps it read-only, and pg_rewind gives up at a file that it cannot write.
  await rm(join(dataDir, "postgresql.auto.conf"), { force: true });
  const source = primaryConninfo(parts, turn, upstream, { application_name: "rewind", dbname: "postgres" });
  await programs.run(
    "pg_rewind",
    ["--target-pgdata", dataDir, "--source-server", source, "--no-ensure-shutdown"],
    signal,
  );
  if (!existsSync(join(dataDir, "backup_label"))) throw new Error("pg_rewind found nothing to undo in diverged data");
  await askSource(parts, turn, upstream);
  await makeStandby(dataDir);
  await volume.remember({ lineage: { term: upstream.term, as: "rewound" } });
}
