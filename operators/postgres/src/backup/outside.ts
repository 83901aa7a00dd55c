import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SUPERUSER } from "../api/names.ts";
import { renderConninfo, renderPassfile } from "../config/conninfo.ts";
import type { OutsideServer } from "../protocol/restore.ts";
import { type Recovery, replayParameters } from "./recovery.ts";
import { withScratchServer } from "./scratch-server.ts";

/** In single-user mode a failed statement does not stop the next, so what exists already does no harm. */
const OWN_OBJECTS: string = [
  `create role ${SUPERUSER}`,
  `alter role ${SUPERUSER} superuser login`,
  "create database postgres template template0",
].join("\n");

/** Copies a running server, and leaves its data shut down, with the superuser and the database that an agent needs. */
export async function copyServer(recovery: Recovery, server: OutsideServer, major: number): Promise<void> {
  const { programs, dataDir, folder, parameters, signal, onProgress } = recovery;
  const { host, port, user, password, sslMode } = server;
  const [passfile, sslrootcert] = [join(folder, "pgpass"), join(folder, "ca.crt")];
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(passfile, renderPassfile(user, password), { mode: 0o600 });
  await writeFile(sslrootcert, server.ca ?? process.getBuiltinModule("node:tls").rootCertificates.join("\n"));
  // With a CA at hand, libpq would check the certificate in every mode.
  const trust = sslMode.startsWith("verify") ? { sslrootcert } : undefined;
  const source = renderConninfo({ host, port, user, passfile, sslmode: sslMode, ...trust, connect_timeout: 10 });

  const say = (percent: number): void => onProgress(`Copying ${host}: ${percent - (percent % 5)}%`);
  say(0);
  const onLine = (line: string): void => {
    const percent = /kB \((\d+)%\)/.exec(line)?.[1];
    if (percent !== undefined) say(Number(percent));
  };
  const flags = ["--wal-method=stream", "--checkpoint=fast", "--no-manifest", "--no-password", "--progress"];
  await programs.run("pg_basebackup", ["--pgdata", dataDir, "--dbname", source, ...flags], signal, { onLine });
  const found = Number(await readFile(join(dataDir, "PG_VERSION"), "utf8"));
  if (found !== major) throw new Error(`${host} runs PostgreSQL ${found}: set version to "${found}"`);

  onProgress("Recovering the copy");
  for (const name of ["standby.signal", "recovery.signal"]) await rm(join(dataDir, name), { force: true });
  await withScratchServer(recovery, { dataDir, parameters: replayParameters(parameters) }, async () => {});
  const single = ["--single", "-D", dataDir, "-c", `config_file=${join(folder, "postgresql.conf")}`, "template1"];
  await programs.run("postgres", single, signal, { input: `${OWN_OBJECTS}\n` });
}
