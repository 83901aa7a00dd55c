import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { ProjectFiles } from "./names.ts";

/** A change to a file of the user's. */
export interface Edit {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

const SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Those of `paths` in `folder` that something has already. Throws where a file stands in place of a folder. */
export function takenPaths(folder: string, paths: Iterable<string>): string[] {
  return [...paths].filter((path) => {
    missingFolders(dirname(join(folder, path)));
    // A link that leads nowhere counts too: writing to it would make a file somewhere else.
    return lstatSync(join(folder, path), { throwIfNoEntry: false }) !== undefined;
  });
}

/** Creates all of `files` and makes all of `edits`, or else changes nothing. Gives a function that takes it all back. */
export function writeFiles(folder: string, files: ProjectFiles, edits: readonly Edit[] = []): () => void {
  const steps: (() => void)[] = [];
  const undo = (): void => {
    for (const step of steps.splice(0).reverse()) step();
  };
  // With a listener, a signal cannot end the process in the middle of synchronous work.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    for (const [path, contents] of files) create(join(folder, path), contents, steps);
    for (const { path, before, after } of edits) {
      replace(join(folder, path), before, after);
      steps.push(() => replace(join(folder, path), after, before));
    }
    return undo;
  } catch (error) {
    undo();
    throw new Error("Nothing was written", { cause: error });
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

function create(file: string, contents: string | Uint8Array, undoSteps: (() => void)[]): void {
  for (const folder of missingFolders(dirname(file))) {
    mkdirSync(folder);
    undoSteps.push(() => rmdirSync(folder));
  }
  const descriptor = openSync(file, "wx");
  undoSteps.push(() => rmSync(file));
  try {
    writeFileSync(descriptor, contents);
  } finally {
    closeSync(descriptor);
  }
}

function replace(path: string, before: string, after: string): void {
  const file = realpathSync(path);
  if (!readFileSync(file).equals(Buffer.from(before))) throw new Error(`${path} changed meanwhile`);
  const staged = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(staged, after);
    chmodSync(staged, statSync(file).mode);
    renameSync(staged, file);
  } finally {
    rmSync(staged, { force: true });
  }
}

/** What must be made for `folder` to exist, outermost first. */
function missingFolders(folder: string): string[] {
  const above = dirname(folder) === folder ? [] : missingFolders(dirname(folder));
  if (above.length > 0 || !lstatSync(folder, { throwIfNoEntry: false })) return [...above, folder];
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  throw new Error(`${folder} is not a folder.`);
}
