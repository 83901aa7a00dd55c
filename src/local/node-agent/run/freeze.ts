import { readdirSync, readFileSync } from "node:fs";
import { type Clock, sleep } from "../../../runtime/clock.ts";
import { type ProcessEntry, processTree, readProcess, signalProcess } from "../../tools/process-table.ts";

const GIVE_UP_MS: number = 30_000;

/** What `read` gives, or `otherwise` for a process that has just ended. */
function unlessEnded<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function linesOf(pid: number, file: string): string[] {
  return unlessEnded(() => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\n"), []);
}

/** The agent's own helpers see a volume of an enforced size too, but at a path that holds its name. */
function mounts(pid: number, volume: string): boolean {
  return linesOf(pid, "mountinfo").some((line) => line.includes(volume) && !line.split(" ")[4]?.includes(volume));
}

/** The processes of every container and `exec` that mounts a volume, with the wrappers that started them. Parents first. */
function usersOf(volume: string): ProcessEntry[] {
  const [, ...all] = processTree(process.pid);
  const heads = new Map<number, number>();
  for (const { pid, parent } of all) heads.set(pid, heads.get(parent) ?? pid);
  const using = new Set(all.filter(({ pid }) => mounts(pid, volume)).map(({ pid }) => heads.get(pid)));
  return all.filter(({ pid }) => using.has(heads.get(pid)));
}

/** A thread that is inside a write stops only when that has ended. */
function isRunning({ pid }: ProcessEntry): boolean {
  const threads = unlessEnded(() => readdirSync(`/proc/${pid}/task`), []);
  return threads.some((thread) => !"TtZX".includes(readProcess(Number(thread))?.state ?? "X"));
}

/** The files that these processes can write through memory, which leaves no trace in a file's times. */
function mappedInodes(users: readonly ProcessEntry[]): Set<number> {
  const mappings = users.flatMap(({ pid }) => linesOf(pid, "maps")).map((line) => line.split(" "));
  return new Set(mappings.filter(([, rights]) => rights?.endsWith("s")).map(([, , , , inode]) => Number(inode)));
}

/**
 * Runs `work` while every process that can reach a volume is stopped, and again if a new one has appeared meanwhile.
 * Processes that a fault had stopped stay so.
 */
export async function whileFrozen(
  clock: Clock,
  volume: string,
  work: (mapped: ReadonlySet<number>) => Promise<void>,
): Promise<void> {
  const stopped = new Set<number>();
  const deadline = clock.monotonic() + GIVE_UP_MS;
  try {
    for (let isDone = false; ; ) {
      const users = usersOf(volume);
      const running = users.filter(isRunning);
      if (running.length === 0) {
        if (isDone) return;
        await work(mappedInodes(users));
        isDone = true;
        continue;
      }
      isDone = false;
      if (clock.monotonic() > deadline) throw new Error("the processes that use it do not stop");
      // Parents stop first and go on last: nsenter stops itself for good when it sees its child stopped.
      for (const { pid } of running.filter(({ parent }) => !running.some(({ pid }) => pid === parent))) {
        signalProcess(pid, "SIGSTOP");
        stopped.add(pid);
      }
      await sleep(clock, 1);
    }
  } finally {
    for (const pid of [...stopped].reverse()) signalProcess(pid, "SIGCONT");
  }
}
