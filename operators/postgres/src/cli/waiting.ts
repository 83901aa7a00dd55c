import { durationMs, messageOf, sleep } from "trimtab";
import { ApiError, ConnectionError } from "trimtab/client";
import { type Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import type { Target } from "./target.ts";
import { asText } from "./terminal.ts";

export type Verdict<Result> = { readonly done: Result } | { readonly waiting: string };

export interface Wait<Result> {
  readonly timeout: string;
  /** Says whether the change is done, or what it waits for. It throws if the change has failed. */
  readonly judge: (cluster: Cluster, signal: AbortSignal) => Verdict<Result> | Promise<Verdict<Result>>;
  /** What becomes of the change if the wait is given up, as a sentence. */
  readonly afterwards: () => string;
}

const POLL_MS: number = 250;
const SLOW_POLL_MS: number = 1000;
const HEARTBEAT_MS: number = 15_000;

/** Follows the cluster until `judge` is content, with a line of progress for each thing that it waits for. */
export async function waitFor<Result>(target: Target, { timeout, judge, afterwards }: Wait<Result>): Promise<Result> {
  const { clock, terminal } = target;
  const started = clock.monotonic();
  const expiry = new AbortController();
  const cancel = clock.after(durationMs(timeout), () => expiry.abort());
  const signal = AbortSignal.any([terminal.signal, expiry.signal]);
  let shown = { text: "", at: 0 };
  try {
    for (;;) {
      const verdict = await look(target, judge, signal);
      if ("done" in verdict) return verdict.done;
      const at = clock.monotonic() - started;
      if (verdict.waiting !== shown.text || at - shown.at >= HEARTBEAT_MS) {
        shown = { text: verdict.waiting, at };
        terminal.err(asText([`[${Math.floor(at / 1000)}s] ${shown.text}`]));
      }
      await sleep(clock, at < HEARTBEAT_MS ? POLL_MS : SLOW_POLL_MS, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    const cause = terminal.signal.aborted ? "Interrupted" : `Not done after ${timeout}`;
    throw new Error(`${[cause, shown.text].filter(Boolean).join(". ")}. ${afterwards()}`);
  } finally {
    cancel();
  }
}

async function look<Result>(
  { client, cluster: { metadata }, name }: Target,
  judge: Wait<Result>["judge"],
  signal: AbortSignal,
): Promise<Verdict<Result>> {
  try {
    const cluster = await client.find(PostgresCluster, metadata, { signal });
    if (cluster?.metadata.uid !== metadata.uid || cluster.metadata.deletionTimestamp) {
      throw new Error(`${name} has been deleted.`);
    }
    return await judge(cluster, signal);
  } catch (error) {
    const passes = error instanceof ConnectionError || (error instanceof ApiError && error.code >= 429);
    if (!passes) throw error;
    return { waiting: messageOf(error) };
  }
}
