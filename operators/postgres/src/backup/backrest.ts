import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ProgramError, type Programs } from "../agent/programs.ts";
import { SESSION_OPTIONS } from "../agent/session.ts";
import { type Options, renderSection, repositoryOptions } from "../config/pgbackrest.ts";
import type { Repository } from "../protocol/repository.ts";
import { parseForks } from "../protocol/wal.ts";
import type { Wal } from "./continuity.ts";
import { type Archive, causeIn, parseInfo, parseListing } from "./inventory.ts";

export interface BackrestOptions {
  readonly programs: Programs;
  /** The path of pgBackRest. */
  readonly program: string;
  /** For its configuration, which holds secrets, and its locks. */
  readonly folder: string;
}

/** pgBackRest, aimed at one repository. */
export class Backrest {
  readonly #options: BackrestOptions;
  #written: string | undefined;
  #lacksIdentity: boolean = false;

  constructor(options: BackrestOptions) {
    this.#options = options;
  }

  path(name: "pgbackrest.conf" | "ca.crt" | "push.err"): string {
    return join(this.#options.folder, name);
  }

  /** Its start in a shell command. Neither path has anything of the owner's in it. */
  commandFor(archive: string): string {
    return `${this.#options.program} --config=${this.path("pgbackrest.conf")} --stanza=${archive}`;
  }

  /** @param servers the options that describe a server, by the archive that it writes to */
  async configure(
    repository: Repository,
    options: Options,
    servers: Readonly<Record<string, Options>> = {},
  ): Promise<void> {
    const wanted = JSON.stringify([repository, options, servers]);
    if (wanted === this.#written) return;
    const { folder } = this.#options;
    const own = { "lock-path": join(folder, "locks"), "log-level-file": "off", "log-level-console": "off" };
    const global = {
      ...repositoryOptions(repository, this.path("ca.crt")),
      ...{ ...own, "log-level-stderr": "error", "log-timestamp": "n" },
      ...options,
    };
    const conf = Object.entries({ global, ...servers })
      .map(([name, each]) => renderSection(name, each))
      .join("");
    // The stock images have no certificates of public CAs.
    const ca = repository.s3 && (repository.s3.ca ?? process.getBuiltinModule("node:tls").rootCertificates.join("\n"));
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const [name, text] of [["ca.crt", ca ?? ""] as const, ["pgbackrest.conf", conf] as const]) {
      await writeFile(`${this.path(name)}.new`, text, { mode: 0o600 });
      await rename(`${this.path(name)}.new`, this.path(name));
    }
    this.#written = wanted;
    this.#lacksIdentity = Boolean(repository.s3 && !repository.s3.key && !process.env.AWS_WEB_IDENTITY_TOKEN_FILE);
  }

  /** Gives its output. The error of a failure is its cause alone. */
  async run(args: readonly string[], signal: AbortSignal, onPercent?: (percent: number) => void): Promise<string> {
    if (this.#lacksIdentity) {
      throw new Error(
        "the pod has no web identity token. Check spec.serviceAccountAnnotations, and that the platform acts on them",
      );
    }
    const { programs, program } = this.#options;
    const onLine = (line: string): void => {
      const percent = /DETAIL: .*, (\d+)\.\d\d%\)/.exec(line)?.[1];
      if (percent !== undefined) onPercent?.(Number(percent));
    };
    const flags = [`--config=${this.path("pgbackrest.conf")}`, ...(onPercent ? ["--log-level-stderr=detail"] : [])];
    try {
      return await programs.run(program, [...flags, ...args], signal, { onLine, env: { PGOPTIONS: SESSION_OPTIONS } });
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      // Until it has read its configuration, it complains on its standard output.
      const text = [...error.lines, error.output.slice(-1000)].join("\n");
      throw new Error(
        text.includes("ERROR: ") ? causeIn(text) : `pgBackRest has ended early. ${error.lines.at(-1) ?? ""}`.trim(),
      );
    }
  }

  /** All archives of the repository, or the one named. */
  async archives(signal: AbortSignal, name?: string): Promise<Archive[]> {
    return parseInfo(await this.run([...(name ? [`--stanza=${name}`] : []), "--output=json", "info"], signal));
  }

  async wal(archive: string, signal: AbortSignal): Promise<Wal> {
    const folder = `archive/${archive}`;
    const listing = await this.run(["--recurse", "--output=json", "repo-ls", folder], signal);
    const { segments, histories } = parseListing(listing);
    const timeline = Math.max(1, ...histories.keys());
    const file = histories.get(timeline);
    const history = file ? await this.run([`--stanza=${archive}`, "repo-get", `${folder}/${file}`], signal) : "";
    return { segments, timeline, forks: parseForks(history) };
  }
}
