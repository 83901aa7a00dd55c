import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { refusePlanted } from "../tools/cluster-user.ts";
import { layoutOf } from "./plan.ts";

/** What the folder named by `--dir` records of its cluster. */
export interface ClusterState {
  readonly version: 1;
  readonly work: string;
  /** Whether the folder was made for the cluster, and so goes with it. */
  readonly madeDir: boolean;
}

const STATE_FILE: string = "trimtab-cluster.json";
const ADVICE: string = "Choose another folder.";

export function kubeconfigIn(dir: string): string {
  return join(dir, "kubeconfig");
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** Makes the folder if need be, and returns its real path. */
export function prepareFolder(dir: string): { readonly dir: string; readonly made: boolean } {
  let made: boolean;
  try {
    made = mkdirSync(dir, { recursive: true, mode: 0o700 }) !== undefined;
  } catch (cause) {
    throw new Error(`Cannot use ${dir} as a cluster's folder`, { cause });
  }
  refusePlanted(dir, ADVICE);
  return { dir: realpathSync(dir), made };
}

export function readState(dir: string): ClusterState | undefined {
  const file = join(dir, STATE_FILE);
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes((cause as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new Error(`Cannot read ${file}`, { cause });
  }
  const { uid } = lstatSync(file);
  if (uid !== process.geteuid?.()) {
    throw new Error(`The cluster in ${dir} belongs to another user (uid ${uid}). Run this as that user.`);
  }
  const state = parseState(text);
  if (typeof state?.version === "number" && state.version !== 1) {
    throw new Error(
      `${file} has version ${state.version}, and this Trimtab reads version 1. Use the Trimtab that wrote it.`,
    );
  }
  if (state?.version !== 1 || typeof state.work !== "string") {
    throw new Error(`${file} is damaged. Delete it, which also stops its cluster, and the kubeconfig beside it.`);
  }
  return { version: 1, work: state.work, madeDir: state.madeDir === true };
}

function parseState(text: string): Readonly<Record<string, unknown>> | undefined {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

export function refuseForeignKubeconfig(dir: string): void {
  if (!exists(kubeconfigIn(dir))) return;
  throw new Error(`${kubeconfigIn(dir)} exists, and is not a local cluster's. Move it away, or choose another folder.`);
}

export function writeState(dir: string, state: ClusterState): void {
  const draft = join(dir, `.${basename(state.work)}`);
  writeFileSync(draft, `${JSON.stringify(state, undefined, 2)}\n`, { flag: "wx", mode: 0o644 });
  renameSync(draft, join(dir, STATE_FILE));
  if (!exists(join(dir, "logs"))) symlinkSync(layoutOf(state.work).logs, join(dir, "logs"));
}

/** Whether the folder still records this cluster. One that cannot be read just now gets the benefit of the doubt. */
export function recordsCluster(dir: string, work: string): boolean {
  try {
    return readState(dir)?.work === work;
  } catch {
    return true;
  }
}

/** Removes a cluster's own files from its folder, each only if it is still the one that the cluster wrote. */
export function clearFolder(dir: string, { work, madeDir }: ClusterState): void {
  const [kubeconfig, logs] = [kubeconfigIn(dir), join(dir, "logs")];
  const isFile = lstatSync(kubeconfig, { throwIfNoEntry: false })?.isFile();
  const namesCluster =
    isFile && /^trimtab-cluster-/.test(basename(work)) && readFileSync(kubeconfig, "utf8").includes(basename(work));
  if (namesCluster) rmSync(kubeconfig, { force: true });
  const isLink = lstatSync(logs, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && readlinkSync(logs) === layoutOf(work).logs) rmSync(logs, { force: true });
  if (recordsCluster(dir, work)) rmSync(join(dir, STATE_FILE), { force: true });
  if (madeDir && exists(dir) && readdirSync(dir).length === 0) rmdirSync(dir);
}
