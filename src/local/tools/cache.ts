import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { mkdtemp, readdir, rename } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { barrierOn, refusePlanted, type UserIds, unprivilegedUser } from "./cluster-user.ts";
import { withLock } from "./lock.ts";
import { publishTree, removeTree } from "./tree.ts";

export interface InstallOptions {
  /** Told of each slow step as it begins. */
  readonly onProgress?: ((text: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Entries are never changed once made, so a change to what any of them holds needs a new version. */
const LAYOUT: string = "v1";
const ADVICE: string = "Set TRIMTAB_CACHE to another folder.";

function chosenFolder(): string {
  if (process.env.TRIMTAB_CACHE) return resolve(process.env.TRIMTAB_CACHE);
  if (unprivilegedUser()) return "/var/cache/trimtab";
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trimtab");
}

function makeReadableFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeReadableFolder(dirname(folder));
  mkdirSync(folder, { recursive: true, mode: 0o755 });
  chmodSync(folder, 0o755);
}

/** The cache's folder, made if need be, once it is known to be safe to run programs from. */
export function openCache(): string {
  const chosen = chosenFolder();
  try {
    makeReadableFolder(chosen);
  } catch (cause) {
    throw new Error(`Cannot make the tool cache ${chosen}. ${ADVICE}`, { cause });
  }
  refusePlanted(chosen, ADVICE);
  const stats = statSync(chosen);
  if (!stats.isDirectory() || stats.uid !== process.geteuid?.() || stats.mode & 0o002) {
    throw new Error(`The tool cache ${chosen} must be a folder of your own that others cannot write to. ${ADVICE}`);
  }
  const barrier = barrierOn(chosen);
  if (barrier === realpathSync(chosen)) chmodSync(chosen, (stats.mode & 0o7777) | 0o001);
  else if (barrier) {
    throw new Error(
      `Started by root, the cluster runs as an unprivileged user, who cannot enter ${barrier} to reach the tool cache ${chosen}. ${ADVICE}`,
    );
  }
  const folder = join(realpathSync(chosen), LAYOUT);
  makeReadableFolder(folder);
  return folder;
}

export interface Entry {
  readonly name: string;
  /** What progress calls it, such as "PostgreSQL 16.2". */
  readonly title: string;
  readonly owner?: UserIds | undefined;
  /** Fills `folder`, which does not exist yet. Its parent is scratch space. */
  build(folder: string): Promise<void>;
}

/** The folder of a cache entry, built on first use. It appears by one rename, so it is whole or absent. */
export async function cached(entry: Entry, { onProgress, signal }: InstallOptions): Promise<string> {
  const cache = openCache();
  const folder = join(cache, entry.name);
  if (existsSync(folder)) return folder;
  const onWait = (): void => onProgress?.(`Waiting for another process to install ${entry.title}`);
  await withLock(folder, { signal, onWait }, async () => {
    if (existsSync(folder)) return;
    onProgress?.(`Installing ${entry.title}`);
    const prefix = `.${entry.name}~`;
    for (const name of await readdir(cache)) if (name.startsWith(prefix)) await removeTree(join(cache, name));
    const scratch = await mkdtemp(join(cache, prefix));
    try {
      const built = join(scratch, "entry");
      await entry.build(built);
      await publishTree(built, entry.owner);
      // Locks do not reach across network namespaces, so a container that shares the cache can still get there first.
      await rename(built, folder).catch((error: unknown) => existsSync(folder) || Promise.reject(error));
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Error(`Cannot install ${entry.title}`, { cause });
    } finally {
      await removeTree(scratch);
    }
  });
  return folder;
}

/** A short name for a value, fit for a file name. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
