import { mkdir, rename, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { POSTGRES_PORT, REPLICATOR } from "../api/names.ts";
import { renderPassfile } from "../config/conninfo.ts";
import { renderIdent } from "../config/hba.ts";
import type { Parameters } from "../config/postgresql-conf.ts";
import type { Credentials } from "../protocol/credentials.ts";

type FileName =
  "postgresql.conf" | "upgrade.conf" | "pg_hba.conf" | "pg_ident.conf" | "tls.crt" | "tls.key" | "ca.crt" | "pgpass";

/** The server's configuration and keys. They lie in memory beside its socket, so no clone or snapshot has them. */
export class ConfigFiles {
  readonly sockets: string;
  readonly #dir: string;
  readonly #written: Map<FileName, string> = new Map();

  constructor(sockets: string) {
    this.sockets = sockets;
    this.#dir = join(sockets, "config");
  }

  path(name: FileName | "scratch"): string {
    return join(this.#dir, name);
  }

  /** The parameters that no spec changes. */
  get fixedParameters(): Parameters {
    return {
      listen_addresses: "*",
      port: String(POSTGRES_PORT),
      unix_socket_directories: this.sockets,
      hba_file: this.path("pg_hba.conf"),
      ident_file: this.path("pg_ident.conf"),
      ssl: "on",
      ssl_cert_file: this.path("tls.crt"),
      ssl_key_file: this.path("tls.key"),
      password_encryption: "scram-sha-256",
      max_wal_senders: "32",
      max_replication_slots: "32",
      // Crash recovery shows commits that no standby has yet. The agent restarts the server closed to clients instead.
      restart_after_crash: "off",
    };
  }

  /** Returns whether anything changed. */
  writeCredentials(credentials: Credentials): Promise<boolean> {
    return this.write({
      "tls.crt": credentials["tls.crt"],
      "tls.key": credentials["tls.key"],
      "ca.crt": credentials["ca.crt"],
      pgpass: renderPassfile(REPLICATOR, credentials["replicator-password"]),
      "pg_ident.conf": renderIdent(userInfo().username),
    });
  }

  /** Returns whether anything changed. */
  async write(files: Partial<Record<FileName, string>>): Promise<boolean> {
    const entries = Object.entries(files) as [FileName, string][];
    const changed = entries.filter(([name, content]) => this.#written.get(name) !== content);
    for (const [name, content] of changed) {
      await mkdir(this.#dir, { recursive: true, mode: 0o700 });
      const draft = `${this.path(name)}.new`;
      await writeFile(draft, content, { mode: 0o600 });
      await rename(draft, this.path(name));
      this.#written.set(name, content);
    }
    return changed.length > 0;
  }
}
