import { open, readdir } from "node:fs/promises";
import { sum } from "../amounts.ts";

/** Linux gives times in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;

export interface Usage {
  /** Since the first of them began, with the processes that have ended. */
  readonly cpuMs: number;
  /** What the kernel cannot take back: private and shared memory, and page tables. The page cache is left out. */
  readonly memoryMiB: number;
}

interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly ticks: number;
}

/**
 * Of a server with all its descendants, and of this process without its own: a backup or a restore is no load.
 * It needs neither a cgroup nor the metrics API.
 */
export async function usageOf(server: number | undefined): Promise<Usage> {
  // These files have no size, so `readFile` would take 64 KiB for each.
  const buffer = Buffer.allocUnsafe(4000);
  const read = async (pid: string | number, name: string): Promise<string> => {
    try {
      const file = await open(`/proc/${pid}/${name}`);
      const { bytesRead } = await file.read(buffer, 0, buffer.length).finally(() => file.close());
      return buffer.toString("latin1", 0, bytesRead);
    } catch {
      // It has ended.
      return "";
    }
  };
  const all: Process[] = [];
  for (const pid of await readdir("/proc")) {
    const found = /^\d+$/.test(pid) ? parseStat(await read(pid, "stat")) : undefined;
    if (found) all.push(found);
  }
  const family = all.filter(({ pid }) => pid === server);
  for (const { pid } of family) family.push(...all.filter(({ parent }) => parent === pid));

  let [ownKiB, sharedKiB] = [0, 0];
  for (const { pid } of [process, ...family]) {
    const status = await read(pid, "status");
    const kib = (field: string): number => Number(new RegExp(`^${field}:\\s+(\\d+) kB$`, "m").exec(status)?.[1] ?? 0);
    ownKiB += kib("RssAnon") + kib("VmPTE");
    sharedKiB = Math.max(sharedKiB, kib("RssShmem"));
  }
  const { user, system } = process.cpuUsage();
  const cpuMs = (user + system) / 1000 + TICK_MS * sum(family.map(({ ticks }) => ticks));
  return { cpuMs, memoryMiB: (ownKiB + sharedKiB) / 1024 };
}

/** The program's name stands in brackets, and may hold any character. */
export function parseStat(text: string): Process | undefined {
  const [, parent, ...rest] = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const times = rest.slice(9, 13).map(Number);
  const found = { pid: Number.parseInt(text, 10), parent: Number(parent), ticks: sum(times) };
  return times.length === 4 && Object.values(found).every(Number.isSafeInteger) ? found : undefined;
}
