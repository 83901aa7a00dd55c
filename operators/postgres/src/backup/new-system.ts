import { randomInt } from "node:crypto";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeDurably } from "../agent/durable.ts";
import { makeStandby } from "../agent/volume.ts";
import { floorsIn } from "../config/standby-floors.ts";
import { withIdentity } from "./control-file.ts";
import type { Recovery } from "./recovery.ts";
import { withScratchServer } from "./scratch-server.ts";

/**
 * Makes recovered data a database of its own, with a new system id and no history, as `pg_createsubscriber` does.
 * PostgreSQL, pgBackRest and the agents then all refuse to mix it with its source. It must have shut down cleanly.
 */
export async function makeNewSystem(recovery: Recovery): Promise<void> {
  const { programs, dataDir, parameters: owners, clock, signal, onProgress } = recovery;
  const control = await programs.controlData(dataDir);
  if (control.get("Database cluster state") !== "shut down")
    throw new Error("the recovered server did not shut down cleanly");
  if ((await readdir(join(dataDir, "pg_tblspc"))).length > 0)
    throw new Error("the data has tablespaces, which are not supported");
  if (control.get("Data page checksum version") === "0") {
    onProgress("Adding data checksums");
    await programs.run("pg_checksums", ["--enable", dataDir], signal);
  }

  onProgress("Giving the data a system id of its own");
  const [controlFile, wal] = [join(dataDir, "global", "pg_control"), join(dataDir, "pg_wal")];
  // Like initdb's, it begins with the time.
  const systemId = (BigInt(Math.floor(clock.now() / 1000)) << 32n) | BigInt(randomInt(2 ** 32));
  await writeDurably(controlFile, withIdentity(await readFile(controlFile), systemId));
  await programs.run("pg_resetwal", ["--wal-segsize=16", dataDir], signal);
  for (const name of await readdir(wal)) if (/\.(history|backup)$|^RECOVERY/.test(name)) await rm(join(wal, name));

  // pg_resetwal records limits and a wal_level that no standby can start on. A start puts them right.
  await withScratchServer(recovery, { dataDir, parameters: floorsIn(owners) }, (server) => server.aside("select"));
  await makeStandby(dataDir);
}
