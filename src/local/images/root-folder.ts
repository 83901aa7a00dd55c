import {
  constants,
  copyFileSync,
  type Dirent,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";

export interface AddOptions {
  /** Shares files with the source where the file system allows it. They then share their owner too. */
  readonly link?: boolean;
  /** Leaves files that the image already has as they are. */
  readonly keep?: boolean;
  /** Leaves out what matches, by its path in the image. */
  readonly skip?: RegExp;
}

/** An image's root file system while it is being put together. Paths in it are absolute, as a container sees them. */
export class RootFolder {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
    mkdirSync(root, { recursive: true });
  }

  /** The host's path for `path`. Links are followed as in a container, so none can lead out of the image. */
  resolve(path: string): string {
    const left = path.split("/");
    let at = "/";
    for (let links = 0, part = left.shift(); part !== undefined; part = left.shift()) {
      const next = posix.join(at, part);
      if (!lstatSync(join(this.#root, next), { throwIfNoEntry: false })?.isSymbolicLink()) at = next;
      else if (++links > 40) throw new Error(`${path} leads into a loop of links.`);
      else {
        const target = readlinkSync(join(this.#root, next));
        if (target.startsWith("/")) at = "/";
        left.unshift(...target.split("/"));
      }
    }
    return join(this.#root, at);
  }

  folder(path: string): string {
    const folder = this.resolve(path);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  write(path: string, content: string | Buffer, mode: number = 0o644): void {
    writeFileSync(this.#vacate(path), content, { mode });
  }

  symlink(path: string, target: string): void {
    symlinkSync(target, this.#vacate(path));
  }

  addFile(source: string, path: string): void {
    copyFileSync(source, this.#vacate(path), constants.COPYFILE_FICLONE);
  }

  /** Lays the contents of a host folder over the folder `path`. */
  async add(source: string, path: string, options: AddOptions = {}): Promise<void> {
    const folder = this.folder(path);
    for (const entry of readdirSync(source, { withFileTypes: true })) {
      const inImage = posix.join(path, entry.name);
      if (options.skip?.test(inImage)) continue;
      if (entry.isDirectory()) await this.add(join(source, entry.name), inImage, options);
      else place(entry, join(source, entry.name), join(folder, entry.name), options);
    }
    // The supervisor builds images, and must go on relaying meanwhile.
    await setImmediate();
  }

  /** Files are replaced, never written in place, because they may be shared with another image. */
  #vacate(path: string): string {
    const file = join(this.folder(dirname(path)), basename(path));
    rmSync(file, { force: true });
    return file;
  }
}

function place(entry: Dirent, from: string, to: string, { link, keep }: AddOptions): void {
  const present = lstatSync(to, { throwIfNoEntry: false });
  if (present && keep) return;
  if (present) rmSync(to, { recursive: true });
  if (entry.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else if (entry.isFile() && !(link && tryLink(from, to))) copyFileSync(from, to, constants.COPYFILE_FICLONE);
}

function tryLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}
