import type { Cache } from "../cache/cache.ts";
import type { Mirror } from "../cache/mirror.ts";
import { ApiError } from "../client/errors.ts";
import { abortable } from "../runtime/abortable.ts";
import type { Clock } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { kindId } from "../schema/kind.ts";

/** RBAC and CRDs that are applied together with the operator take a moment to come into force. */
const PATIENCE_MS: number = 15_000;
const CHECK_MS: number = 500;

/** Resolves when every watch has its first list, and throws if one keeps failing. A busy server is waited for. */
export async function cachesFilled(cache: Cache, clock: Clock, signal: AbortSignal): Promise<void> {
  let cancel = (): void => {};
  const failed = new Promise<never>((_, reject) => {
    const check = (): void => {
      const stuck = cache.mirrors.find((mirror) => isStuck(mirror, clock.monotonic()));
      if (stuck) reject(new Error(explain(stuck)));
      else cancel = clock.after(CHECK_MS, check);
    };
    check();
  });
  await abortable(Promise.race([allFilled(cache), failed]), signal).finally(() => cancel());
}

/** The list of namespaces can bring more watches when it fills, and can take some away. */
async function allFilled(cache: Cache): Promise<void> {
  while (cache.mirrors.some(({ filled }) => !filled)) {
    await Promise.allSettled(cache.mirrors.map(({ whenFilled }) => whenFilled));
  }
}

function isStuck({ filled, outage }: Mirror, now: number): boolean {
  if (filled || !outage) return false;
  // The webhook may be ours, and about to be reached. Giving up would take it away again.
  if (messageOf(outage.error).includes("conversion webhook for")) return false;
  return now - outage.since >= PATIENCE_MS && !(outage.error instanceof ApiError && outage.error.code === 429);
}

function explain({ kind, outage }: Mirror): string {
  const error = outage?.error;
  const code = error instanceof ApiError ? error.code : undefined;
  const cure = 'run "trimtab generate" and apply what it writes';
  if (code === 403) return `${messageOf(error)}. The installed RBAC is older than the code: ${cure}.`;
  if (code === 404) return `The cluster has no kind ${kindId(kind)}. Install its CRD; for a kind of your own, ${cure}.`;
  return messageOf(error);
}
