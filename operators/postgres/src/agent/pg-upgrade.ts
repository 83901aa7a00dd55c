import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sleep } from "trimtab";
import { POSTGRES_PORT, SUPERUSER } from "../api/names.ts";
import { mergeParameters, renderConf } from "../config/postgresql-conf.ts";
import { COLLATION_QUERY } from "./collation.ts";
import { initdb } from "./data-directory.ts";
import { ProgramError, signalProcess } from "./programs.ts";
import type { Parts, Turn } from "./role.ts";
import { SESSION_OPTIONS } from "./session.ts";
import { startupObjection } from "./vetting.ts";
import { dataIn } from "./volume.ts";

export interface Target {
  readonly major: number;
  /** Whether the new data shares the old one's files, which takes seconds at any size. Otherwise they are copied. */
  readonly link: boolean;
}

const REPORT_CHARACTERS = 400;

/**
 * Tries all that can be tried while the old server runs, and throws what would stop the upgrade.
 * Gives the versions of the libraries that the new server would order text by.
 */
export function checkUpgrade(parts: Parts, turn: Turn, target: Target): Promise<string> {
  return parts.volume.withScratch(target.major, async (dir) => {
    await pgUpgrade(parts, turn, target, dir, ["--check", `--old-port=${POSTGRES_PORT}`]);
    const args = ["--single", "-D", dir, "postgres"];
    const input = `${COLLATION_QUERY}\n`;
    const output = await parts.programs.of(target.major).run("postgres", args, parts.signal, { input });
    return /collation = "([^"]+)"/.exec(output)?.[1] ?? "unknown";
  });
}

/** Makes the data of the new major beside the old. The server must have shut down cleanly. */
export function upgradeData(parts: Parts, turn: Turn, target: Target): Promise<void> {
  return parts.volume.replaceData(async (dir) => {
    await pgUpgrade(parts, turn, target, dir, []);
    await parts.volume.remember({ made: (await dataIn(dir)).system.id });
  }, target.major);
}

async function pgUpgrade(parts: Parts, turn: Turn, target: Target, dir: string, flags: string[]): Promise<void> {
  const { volume, files, programs, signal } = parts;
  const next = programs.of(target.major);
  await initdb(next, dir, signal);
  // PostgreSQL 17.0 to 17.5 refuse an upgrade under any other limit.
  const own = { ...files.fixedParameters, max_slot_wal_keep_size: "-1" };
  const conf = renderConf(mergeParameters(turn.plan.defaults, volume.state.parameters, own));
  const objection = await startupObjection(next, dir, files.path("scratch"), conf);
  if (objection) throw new Error(`PostgreSQL ${target.major} rejects spec.parameters: ${objection}`);
  await files.write({ "upgrade.conf": conf });

  const sockets = join(files.sockets, "upgrade");
  await mkdir(sockets, { recursive: true });
  const options = `-c config_file=${files.path("upgrade.conf")}`;
  const args = [
    ...["--old-bindir", programs.bin, "--old-datadir", volume.dataDir, "--old-options", options],
    ...["--new-bindir", next.bin, "--new-datadir", dir, "--new-options", options],
    ...["--username", SUPERUSER, "--socketdir", sockets, "--jobs=2", ...(target.link ? ["--link"] : []), ...flags],
  ];
  try {
    await next.run("pg_upgrade", args, signal, { cwd: dirname(dir), env: { PGOPTIONS: SESSION_OPTIONS } });
  } catch (error) {
    throw error instanceof ProgramError ? new Error(`pg_upgrade: ${await explain(error, dir)}`) : error;
  } finally {
    await endServers(parts, sockets);
    await rm(join(dirname(dir), "delete_old_cluster.sh"), { force: true });
  }
}

/** It prints its objection, and leaves the objects that it is about, or a failed statement, in files. */
async function explain({ output, complaint }: ProgramError, dir: string): Promise<string> {
  const folder = join(dir, "pg_upgrade_output.d");
  const details: string[] = [];
  for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
    if (!/\.txt$|dump_\d+\.log$/.test(name)) continue;
    const text = await readFile(join(folder, name), "utf8");
    details.push(name.endsWith(".txt") ? text : (/error: .*/.exec(text)?.[0] ?? ""));
  }
  const said = output
    .replace(/^[\s\S]* ok\n/, "")
    .replace(/^(\s*\/\S+|Failure, exiting|\*failure\*|Consult the last .*|the probable cause .*)$/gm, "");
  const parts = [said, complaint, details.join(" ")].map((text) => text.trim().slice(0, REPORT_CHARACTERS));
  return parts.join(" ").replace(/\s+/g, " ").trim();
}

/** The servers that it starts leave its process group, and would outlive an abort. */
async function endServers({ clock }: Parts, sockets: string): Promise<void> {
  for (const name of (await readdir(sockets)).filter((each) => each.endsWith(".lock"))) {
    const pid = Number.parseInt(await readFile(join(sockets, name), "utf8").catch(() => ""), 10);
    if (!(pid > 1 && signalProcess(pid, "SIGQUIT"))) continue;
    while (signalProcess(pid, 0)) await sleep(clock, 20);
  }
  await rm(sockets, { recursive: true, force: true });
}
