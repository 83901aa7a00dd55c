import { lstatSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

export interface UserIds {
  readonly uid: number;
  readonly gid: number;
}

/**
 * Whom the cluster's processes drop to, or undefined if they stay the caller. Root must drop: mapped into a user
 * namespace, it could still write the host's sysctls.
 */
export function unprivilegedUser(): UserIds | undefined {
  return process.geteuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
}

function withAncestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [...withAncestors(parent), path];
}

/** The first part of `path` that the cluster's processes could not enter or execute, if there is one. */
export function barrierOn(path: string): string | undefined {
  const user = unprivilegedUser();
  if (!user) return undefined;
  return withAncestors(realpathSync(path)).find((part) => {
    const { uid, gid, mode } = statSync(part);
    return (mode & (uid === user.uid ? 0o100 : gid === user.gid ? 0o010 : 0o001)) === 0;
  });
}

/** Throws if another user could have planted `path`, or a folder on the way to it, in a place such as /tmp. */
export function refusePlanted(path: string, advice: string): void {
  for (const part of new Set([...withAncestors(resolve(path)), ...withAncestors(realpathSync(path))])) {
    const { uid } = lstatSync(part);
    if (uid !== 0 && uid !== process.geteuid?.() && statSync(dirname(part)).mode & 0o002) {
      throw new Error(`${part} belongs to another user (uid ${uid}) and lies where anyone can write. ${advice}`);
    }
  }
}
