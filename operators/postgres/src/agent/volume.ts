import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, readFile, rm, statfs } from "node:fs/promises";
import { endianness } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { z } from "trimtab";
import type { Parameters } from "../config/postgresql-conf.ts";
import { parametersSchema } from "../protocol/plan.ts";
import { type ClusterRecord, recordSchema, type System } from "../protocol/record.ts";
import type { Data } from "../protocol/report.ts";
import { LINEAGES, type Lineage, type Spare } from "../protocol/situation.ts";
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
  /** The system id of the data that `pg_upgrade` last made here. */
  readonly made?: string | undefined;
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
  lineage: z.object({ term: z.int(), as: z.enum(LINEAGES) }).optional(),
  made: z.string().optional(),
  parameters: parametersSchema,
  hba: z.array(z.string()),
  bootable: parametersSchema,
});

const STANDBY_SIGNAL = "standby.signal";
const CONTROL = "global/pg_control";
/** `pg_upgrade --link` renames the old data's control file, so that no server starts on it. */
const LINKED_CONTROL: string = `${CONTROL}.old`;

export interface Contents {
  readonly data: Data | undefined;
  readonly spares: readonly Spare[];
  readonly restored: readonly System[];
}

/**
 * A member's persistent volume: `member.json`, `MAJOR/data` for each major version, and `restore`.
 * A data directory gets its name only once it is complete.
 */
export class Volume {
  readonly #root: string;
  readonly #imageMajor: number;
  readonly #stateFile: string;
  readonly #claimUid: string;
  #state: VolumeState | undefined;
  #swept: boolean = false;
  /** The removal of discarded data that nobody waits for. */
  #removing: Promise<unknown> = Promise.resolve();

  constructor(root: string, imageMajor: number, claimUid: string) {
    this.#root = root;
    this.#imageMajor = imageMajor;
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

  /** The major in use is that of the promised record. */
  get major(): number {
    return this.#state?.record?.system?.major ?? this.#imageMajor;
  }

  get dataDir(): string {
    return this.#path(this.major, "data");
  }

  get restoreDir(): string {
    return join(this.#root, "restore");
  }

  /** Reads the volume afresh. Without a promised record, its data is that of whatever major it holds. */
  async inspect(): Promise<Contents> {
    const majors = await this.#majors();
    // What a crash left half made may be what fills the volume.
    if (!this.#swept) for (const major of majors) await clear(this.#path(major, "staging"));
    this.#swept = true;
    await this.#loadState();

    let data: Data | undefined;
    const spares: Spare[] = [];
    for (const major of majors.sort((a, b) => Number(b === this.major) - Number(a === this.major))) {
      const [dir, replaced] = [this.#path(major, "data"), this.#path(major, "replaced")];
      if (existsSync(replaced)) await (existsSync(dir) ? clear(replaced) : renameDurably(replaced, dir));
      if (!existsSync(dir) || (await readdir(dir)).length === 0) continue;
      const linked = existsSync(join(dir, LINKED_CONTROL));
      const found = await dataIn(dir, linked ? LINKED_CONTROL : CONTROL);
      if (!linked && (major === this.major || (!data && !this.state.record))) data = found;
      else spares.push({ system: found.system, linked, made: found.system.id === this.state.made });
    }
    return { data, spares, restored: [...(await this.#restored()).values()] };
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.#root);
    return bavail * bsize;
  }

  async remember(changes: Partial<Omit<VolumeState, "format" | "incarnation" | "claimUid">>): Promise<void> {
    const next = { ...this.state, ...changes };
    if (!isDeepStrictEqual(next, this.state)) await this.#save(next);
  }

  /** Has `fill` make a data directory, and puts it in place of the present one only if that succeeds. */
  async replaceData(fill: (dir: string) => Promise<void>, major: number = this.major): Promise<void> {
    const [dir, replaced] = [this.#path(major, "data"), this.#path(major, "replaced")];
    // What a rewind left half done is worthless, and its room may be needed.
    if (this.#state?.lineage?.as === "rewinding") await this.discard(major);
    await this.withScratch(major, async (staging) => {
      await fill(staging);
      if (existsSync(dir)) await renameDurably(dir, replaced);
      await renameDurably(staging, dir);
    });
    await clear(replaced);
  }

  /** Lends an empty directory, which is gone afterwards. */
  async withScratch<T>(major: number, work: (dir: string) => Promise<T>): Promise<T> {
    const staging = await this.#emptyStaging(major);
    await mkdir(staging, { recursive: true });
    await chmod(staging, 0o700);
    await syncFolder(this.#root);
    return work(staging).finally(() => clear(staging));
  }

  /**
   * The data loses its name first, so that a crash leaves no half of it.
   *
   * @param hurried does not wait for its room, since clients are waiting
   */
  async discard(major: number, hurried: boolean = false): Promise<void> {
    const [dir, staging] = [this.#path(major, "data"), await this.#emptyStaging(major)];
    if (existsSync(dir)) await renameDurably(dir, staging);
    // Node's own would queue thousands of calls ahead of every other use of the volume.
    if (hurried) this.#removing = promisify(execFile)("rm", ["-rf", staging]).catch(() => {});
    else await clear(staging);
  }

  async #emptyStaging(major: number): Promise<string> {
    const staging = this.#path(major, "staging");
    await this.#removing;
    await clear(staging);
    return staging;
  }

  /** Makes linked data usable again. No server may have run on the data that it was linked to, which must be gone. */
  unlink(): Promise<void> {
    return renameDurably(join(this.dataDir, LINKED_CONTROL), join(this.dataDir, CONTROL));
  }

  /** Puts the restored data that the promised record names to use. The volume must have no other of that major. */
  async adopt(): Promise<void> {
    await this.remember({ lineage: undefined });
    await mkdir(dirname(this.dataDir), { recursive: true });
    await syncFolder(this.#root);
    for (const [dir, { id }] of await this.#restored()) {
      if (id === this.state.record?.system?.id) await renameDurably(dir, this.dataDir);
    }
  }

  /** Moves the data away, and forgets the member whose snapshot this volume was made from. */
  async surrender(target: string): Promise<void> {
    const { dataDir } = this;
    await this.remember({
      record: undefined,
      lineage: undefined,
      made: undefined,
      parameters: {},
      hba: [],
      bootable: {},
    });
    await renameDurably(dataDir, target);
  }

  async #restored(): Promise<Map<string, System>> {
    const found = new Map<string, System>();
    for (const name of existsSync(this.restoreDir) ? await readdir(this.restoreDir) : []) {
      const dir = join(this.restoreDir, name);
      // One may be cleared away meanwhile.
      const data = name.endsWith(".part") ? undefined : await dataIn(dir).catch(() => undefined);
      if (data) found.set(dir, data.system);
    }
    return found;
  }

  /** The data of an earlier major is demoted too, since an upgrade that is taken back returns to it. */
  async demote(): Promise<void> {
    for (const major of (await this.#majors()).filter((each) => each <= this.major).sort((a, b) => a - b)) {
      if (existsSync(this.#path(major, "data"))) await makeStandby(this.#path(major, "data"));
    }
  }

  #path(major: number, name: "data" | "staging" | "replaced"): string {
    return join(this.#root, String(major), name);
  }

  async #majors(): Promise<number[]> {
    return (await readdir(this.#root)).filter((name) => /^[1-9]\d$/.test(name)).map(Number);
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

function clear(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true });
}

export function makeStandby(dir: string): Promise<void> {
  return writeDurably(join(dir, STANDBY_SIGNAL), "");
}

/** Throws for a directory that is damaged, which must never pass for an empty one. */
export async function dataIn(dir: string, controlFile: string = CONTROL): Promise<Data> {
  const major = Number(await readFile(join(dir, "PG_VERSION"), "utf8"));
  // In every version the control file begins with the system identifier.
  const control = await readFile(join(dir, controlFile));
  const id = endianness() === "LE" ? control.readBigUInt64LE() : control.readBigUInt64BE();
  return { system: { id: String(id), major }, standby: existsSync(join(dir, STANDBY_SIGNAL)) };
}
