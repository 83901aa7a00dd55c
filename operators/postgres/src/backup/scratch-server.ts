import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Clock, sleep } from "trimtab";
import { Postmaster } from "../agent/postmaster.ts";
import type { Programs } from "../agent/programs.ts";
import { POSTGRES_PORT } from "../api/names.ts";
import { type Parameters, renderConf } from "../config/postgresql-conf.ts";

/** What restored data is worked on with. */
export interface Workshop {
  readonly programs: Programs;
  /** For the scratch server's socket and configuration. */
  readonly folder: string;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

const POLL_MS = 100;

/**
 * Runs a server on restored data until `work` is done, and then shuts it down cleanly. It listens on no address,
 * archives nothing and starts no subscription, so nothing outside the pod notices it. `work` begins when recovery ends.
 */
export async function withScratchServer<T>(
  { programs, folder, clock, signal }: Workshop,
  options: { readonly dataDir: string; readonly parameters: Parameters; readonly onLine?: (line: string) => void },
  work: (server: Postmaster) => Promise<T>,
): Promise<T> {
  const [configFile, hba, ident] = [join(folder, "postgresql.conf"), join(folder, "hba"), join(folder, "ident")];
  const parameters = {
    shared_buffers: "64MB",
    ...options.parameters,
    listen_addresses: "",
    port: String(POSTGRES_PORT),
    unix_socket_directories: folder,
    hba_file: hba,
    ident_file: ident,
    hot_standby: "off",
    autovacuum: "off",
    max_logical_replication_workers: "0",
    max_replication_slots: "32",
    restart_after_crash: "off",
  };
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await Promise.all([
    writeFile(configFile, renderConf(parameters)),
    writeFile(hba, "local all all trust\n"),
    writeFile(ident, ""),
  ]);
  signal.throwIfAborted();
  const { dataDir, onLine = (): void => {} } = options;
  const server = await Postmaster.start({ programs, dataDir, configFile, sockets: folder, onLine, onExit: () => {} });
  const abandon = (): void => void server.stop("immediate");
  signal.addEventListener("abort", abandon);
  try {
    while (!server.admits) {
      if (!server.running) throw server.failure;
      await sleep(clock, POLL_MS, signal);
    }
    const result = await work(server);
    await server.stop("fast");
    signal.throwIfAborted();
    return result;
  } finally {
    signal.removeEventListener("abort", abandon);
    await server.stop("immediate");
  }
}
