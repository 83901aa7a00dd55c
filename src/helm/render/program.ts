import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "../../local/tools/host-programs.ts";
import { installHelm } from "../machine.ts";

export interface Helm {
  readonly path: string;
  readonly major: number;
}

/** The first with `--take-ownership`, without which Helm will not render objects that exist already. */
const OLDEST_MINOR_OF_3: number = 17;

const found: Map<string, Promise<Helm>> = new Map();

/** The program that `TRIMTAB_HELM` names, else a recent enough `helm` on PATH, else the pinned one. */
export function findHelm(onProgress: (text: string) => void): Promise<Helm> {
  const { TRIMTAB_HELM: named = "", PATH: path = "" } = process.env;
  const key = `${named}\0${path}`;
  const search = found.get(key) ?? (named ? checked(resolve(named)) : onPathOrPinned(onProgress));
  found.set(key, search);
  search.catch(() => found.delete(key));
  return search;
}

async function onPathOrPinned(onProgress: (text: string) => void): Promise<Helm> {
  const onPath = findProgram("helm");
  const usable = onPath && (await checked(onPath).catch((error: Error) => onProgress(error.message)));
  return usable || checked(await installHelm(onProgress));
}

async function checked(path: string): Promise<Helm> {
  const asked = promisify(execFile)(path, ["version", "--template={{.Version}}"], { timeout: 60_000 });
  const { stdout } = await asked.catch(() => ({ stdout: "" }));
  const [major = 0, minor = 0] = /^v(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
  if (major > 3 || (major === 3 && minor >= OLDEST_MINOR_OF_3)) return { path, major };
  throw new Error(`${path} is not Helm 3.${OLDEST_MINOR_OF_3} or later`);
}
