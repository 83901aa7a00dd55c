import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ContainerStatus } from "../pod.ts";

interface PodRecord {
  readonly version: 1;
  readonly containers: readonly ContainerStatus[];
}

const FILE: string = "containers.json";

/** Keeps the statuses on the node, which knows of restarts that the API server never heard of. */
export function saveContainers(folder: string, containers: readonly ContainerStatus[]): void {
  const record: PodRecord = { version: 1, containers };
  const path = join(folder, FILE);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify(record));
  renameSync(`${path}.new`, path);
}

/** Undefined if the pod is new to this node, or its record is lost. */
export function loadContainers(folder: string): readonly ContainerStatus[] | undefined {
  try {
    const record = JSON.parse(readFileSync(join(folder, FILE), "utf8")) as PodRecord;
    return record.version === 1 ? record.containers : undefined;
  } catch {
    return undefined;
  }
}
