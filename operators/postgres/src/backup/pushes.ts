import { readdir, readFile } from "node:fs/promises";
import type { Clock } from "trimtab";
import { signalProcess } from "../agent/programs.ts";

const AGAIN_MS = 50;

/**
 * A server's shutdown waits for its archiver, which gives up when its command is killed. So after `graceMs` this kills
 * each push, until the function that it gives is called. The WAL stays marked as ready.
 */
export function cutPushes(clock: Clock, program: string, graceMs: number): () => void {
  let ended = false;
  const cut = async (): Promise<void> => {
    for (const pid of (await readdir("/proc").catch(() => [])).filter((name) => /^\d+$/.test(name))) {
      const args = (await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")).split("\0");
      if (!ended && args.includes(program) && args.includes("archive-push")) signalProcess(Number(pid), "SIGKILL");
    }
    if (!ended) cancel = clock.after(AGAIN_MS, cut);
  };
  let cancel = clock.after(graceMs, cut);
  return () => {
    ended = true;
    cancel();
  };
}
