import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, readFile, rm } from "node:fs/promises";
import { endianness } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "trimtab";
import type { Parameters } from "../config/postgresql-conf.ts";
import { parametersSchema } from "../protocol/plan.ts";
import { type ClusterRecord, recordSchema } from "../protocol/record.ts";
import type { Data } from "../protocol/report.ts";
import type { Lineage } from "../protocol/situation.ts";
import { parseStored } from "../protocol/stored.ts";
import { renameDurably, syncFolder, writeDurably } from "./durable.ts";

/** What a volume knows of itself. It lies outside the data directory, which a clone copies and replaces. */
export interface VolumeState {
  readonly format: 1;
  readonly incarnation: string;
  /** The claim that the incarnation was made under. A copy restored into another claim is another member. */
  readonly claimUid: string;
  /** The last record that this member acted on, with its term and its collation versions. */
  readonly record?: ClusterRecord | undefined;
  readonly lineage?: Lineage | undefined;
  /** The owner's settings that PostgreSQL last accepted. */
  readonly parameters: Parameters;
  readonly hba: readonly string[];
  /** The owner's parameters that were last wholly in effect, and so are known to start. */
  readonly bootable: Parameters;
}

const stateSchema: z.ZodType<VolumeState> = z.object({
  format: z.literal(1),
  incarnation: z.string(),
  claimUid: z.string(),
  record: recordSchema.optional(),
  lineage: z.object({ term: z.int(), as: z.enum(["leader", "follower", "rewinding", "rewound"]) }).optional(),
  parameters: parametersSchema,
  hba: z.array(z.string()),
  bootable: parametersSchema,
});

export const STANDBY_SIGNAL = "standby.signal";

/**
 * A member's persistent volume: `member.json`, and `MAJOR/data` for each major version.
 * A data directory gets its name only once it is complete.
 */
export class Volume {
  readonly dataDir: string;
  readonly #root: string;
  readonly #home: string;
  readonly #stateFile: string;
  readonly #claimUid: string;
  #state: VolumeState | undefined;

  constructor(root: string, major: number, claimUid: string) {
    this.#root = root;
    this.#home = join(root, String(major));
    this.dataDir = join(this.#home, "data");
    this.#stateFile = join(root, "member.json");
    this.#claimUid = claimUid;
  }

  get state(): VolumeState {
    if (!this.#state) throw new Error("The volume has not been inspected yet");
    return this.#state;
  }

  /** Nothing until the state could be read. */
  get incarnation(): string | undefined {
    return this.#state?.incarnation;
  }

  /** Reads the volume afresh, and gives its data directory if it has one, of whatever major. */
  async inspect(): Promise<Data | undefined> {
    await this.#loadState();
    const replaced = join(this.#home, "replaced");
    if (existsSync(replaced)) {
      if (existsSync(this.dataDir)) await rm(replaced, { recursive: true });
      else await renameDurably(replaced, this.dataDir);
    }
    const others = (await readdir(this.#root)).filter((name) => /^\d+$/.test(name));
    for (const dir of [this.dataDir, ...others.map((name) => join(this.#root, name, "data"))]) {
      if (existsSync(dir) && (await readdir(dir)).length > 0) return dataIn(dir);
    }
    return undefined;
  }

  async remember(changes: Partial<Omit<VolumeState, "format" | "incarnation" | "claimUid">>): Promise<void> {
    const next = { ...this.state, ...changes };
    if (!isDeepStrictEqual(next, this.state)) await this.#save(next);
  }

  /** Has `fill` make a data directory, and puts it in place of the present one only if that succeeds. */
  async replaceData(fill: (dir: string) => Promise<void>): Promise<void> {
    const [staging, replaced] = [join(this.#home, "staging"), join(this.#home, "replaced")];
    const clear = (dir: string): Promise<void> => rm(dir, { recursive: true, force: true });
    await clear(staging);
    // What a rewind left half done is worthless, and its room may be needed.
    if (this.#state?.lineage?.as === "rewinding" && existsSync(this.dataDir)) {
      await renameDurably(this.dataDir, staging);
      await clear(staging);
    }
    await mkdir(staging, { recursive: true });
    await chmod(staging, 0o700);
    await syncFolder(this.#root);
    try {
      await fill(staging);
    } catch (error) {
      await clear(staging);
      throw error;
    }
    if (existsSync(this.dataDir)) await renameDurably(this.dataDir, replaced);
    await renameDurably(staging, this.dataDir);
    await clear(replaced);
  }

  async #loadState(): Promise<void> {
    const stored = existsSync(this.#stateFile)
      ? parseStored(stateSchema, await readFile(this.#stateFile, "utf8"), this.#stateFile)
      : undefined;
    if (stored?.claimUid === this.#claimUid) this.#state = stored;
    else {
      const identity = { incarnation: randomBytes(12).toString("hex"), claimUid: this.#claimUid };
      await this.#save({ format: 1, parameters: {}, hba: [], bootable: {}, ...stored, ...identity });
    }
  }

  async #save(state: VolumeState): Promise<void> {
    await writeDurably(this.#stateFile, JSON.stringify(state));
    this.#state = state;
  }
}

/** Throws for a directory that is damaged, which must never pass for an empty one. */
export async function dataIn(dir: string): Promise<Data> {
  const major = Number(await readFile(join(dir, "PG_VERSION"), "utf8"));
  // In every version the control file begins with the system identifier.
  const control = await readFile(join(dir, "global", "pg_control"));
  const id = endianness() === "LE" ? control.readBigUInt64LE() : control.readBigUInt64BE();
  return { system: { id: String(id), major }, standby: existsSync(join(dir, STANDBY_SIGNAL)) };
}
