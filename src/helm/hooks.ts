import { isReady } from "../controller/is-ready.ts";
import { BlockedError, TerminalError } from "../controller/outcome.ts";
import { describe } from "../controller/targets.ts";
import { kindId } from "../schema/kind.ts";
import type { Condition, KubernetesObject } from "../schema/object.ts";
import type { Part } from "./parts.ts";
import type { ReleaseContext } from "./release.ts";

type Running = KubernetesObject & { readonly status?: { phase?: string; conditions?: readonly Condition[] } };

/** The hooks of one event, in Helm's order. */
export function hooksFor(parts: readonly Part[], event: string): Part[] {
  const byName = (a: Part, b: Part): number => Number(a.name.name > b.name.name) - Number(a.name.name < b.name.name);
  return parts
    .filter(({ hook }) => hook?.events.includes(event))
    .sort((a, b) => (a.hook?.weight ?? 0) - (b.hook?.weight ?? 0) || byName(a, b));
}

/**
 * Returns if the hook has succeeded, and otherwise takes it a step on and ends the pass. An object that lacks the
 * annotation `mark` is left from an earlier run, and is replaced.
 */
export async function runHook(ctx: ReleaseContext, part: Part, [key, value]: readonly [string, string]): Promise<void> {
  const { kind, name, intent, retain } = part;
  const waiting = new BlockedError("RunningHook", `Waiting for the hook ${describe(kind, name)}`);
  let live: Running | undefined = await ctx.get(kind, name);
  if (live && live.metadata.annotations?.[key] !== value) {
    if (!live.metadata.deletionTimestamp) await ctx.delete(kind, live);
    live = await ctx.get(kind, name);
  }
  if (live?.metadata.deletionTimestamp) throw waiting;
  const metadata = { ...intent.metadata, annotations: { ...intent.metadata.annotations, [key]: value } };
  live ??= await ctx.apply(kind, { ...intent, metadata }, { retain });

  const { phase, conditions = [] } = live.status ?? {};
  const isJob = kindId(kind) === "batch/v1/Job";
  if (!isJob && kindId(kind) !== "v1/Pod") return;
  if (isJob ? isReady(live) : phase === "Succeeded") return;
  if (phase !== "Failed" && !conditions.some(({ type, status }) => type === "Failed" && status === "True"))
    throw waiting;
  throw new TerminalError(
    "HookFailed",
    `The hook ${describe(kind, name)} failed: see its log, and delete it to run it again`,
  );
}
