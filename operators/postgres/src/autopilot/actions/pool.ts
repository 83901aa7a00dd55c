import { durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { clamp, showCount, showNumber } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import type { Action } from "../picture.ts";

/** What each pooler takes to look up passwords. */
const LOOK_UPS = 2;
const STEP = { up: 1.5, down: 0.6 } as const;
const LOW_USE = 0.4;

export const sizePool: Action<"pool"> = ({ declared, spec, primary }, options, before) => {
  const state = { ...before, size: before.size && Math.min(before.size, options.max) };
  const { pool, connectionLimit = 0 } = primary?.reading ?? {};
  if (!pool || !spec.pooler || !declared.pooler) return { state, findings: [] };
  const [size, least, pods] = [spec.pooler.poolSize, declared.pooler.poolSize, spec.pooler.replicas];
  const fitting = (count: number): number =>
    Math.floor(((connectionLimit - pool.direct) / count - LOOK_UPS) / Math.max(1, pool.pairs));
  // A rollout runs one more pod.
  const most = clamp(fitting(pods + 1), least, options.max);
  const room = `The primary admits ${connectionLimit} connections, for ${showCount(pool.direct, "direct client")} and ${showCount(pods * pool.pairs, "pool")}`;
  const resize = (to: number): { reason: string; remedy: string; choice: State<"pool"> } => ({
    reason: "ResizingPool",
    remedy: `give each pool ${to} servers`,
    choice: { size: to },
  });

  let finding: Finding<State<"pool">> | undefined;
  if (size > least && size > fitting(pods)) {
    finding = { key: "crowded", evidence: room, waitMs: 0, ...resize(most), corrective: true };
  } else if (pool.waiting > 0) {
    const evidence = `${showNumber(pool.waiting)} clients wait for pools of ${size} servers. ${room}`;
    const waiting = { key: "waiting", evidence, waitMs: durationMs(options.window) };
    const bound = size >= options.max ? "autopilot.pool.max" : "max_connections";
    finding =
      size < most
        ? { ...waiting, ...resize(Math.min(Math.ceil(STEP.up * size), most)) }
        : { ...waiting, reason: "PoolAtBound", advice: `Raise ${bound}, or make transactions shorter` };
  } else if (size > least && pool.busiest < LOW_USE * size) {
    const evidence = `No client waits, and the busiest pool uses ${showNumber(pool.busiest)} of its ${size} servers`;
    const to = clamp(Math.ceil(STEP.down * size), least, size - 1);
    finding = { key: "spare", evidence, waitMs: durationMs(options.downWindow), ...resize(to) };
  }
  return { state, findings: finding ? [finding] : [] };
};
