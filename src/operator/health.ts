import type { Mirror } from "../cache/mirror.ts";
import { ApiError, ConnectionError } from "../client/errors.ts";
import type { Check } from "../runtime/check.ts";
import { messageOf } from "../runtime/errors.ts";
import { kindId } from "../schema/kind.ts";

export interface Page {
  readonly code: number;
  readonly text: string;
  readonly type?: string;
}

/** A failure that lasts this long, while the server is there, may be one that a restart cures. */
const STUCK_MS: number = 300_000;

export function checkOf({ kind, options, filled, installed, outage }: Mirror): Check {
  return {
    name: `watch ${kindId(kind)}${options.namespace ? ` in ${options.namespace}` : ""}`,
    state: !filled ? "filling" : outage ? "down" : installed ? "ok" : "not installed",
    ready: filled && !outage,
    outage,
  };
}

export function readiness(checks: readonly Check[]): Page {
  return pageFor(checks, ({ ready }) => ready);
}

/** A server that is away or busy fails readiness only: restarting would empty the caches and add to its load. */
export function liveness(checks: readonly Check[], now: number): Page {
  return pageFor(checks, ({ outage }) => !outage || now - outage.since < STUCK_MS || isServersFault(outage.error));
}

function isServersFault(error: unknown): boolean {
  return error instanceof ConnectionError || (error instanceof ApiError && (error.code === 429 || error.code >= 500));
}

function pageFor(checks: readonly Check[], passes: (check: Check) => boolean): Page {
  const lines = checks.map((check) => {
    const why = check.outage ? `: ${messageOf(check.outage.error).replaceAll(/\s+/g, " ")}` : "";
    return `[${passes(check) ? "+" : "-"}]${check.name}: ${check.state}${why}\n`;
  });
  return { code: checks.every(passes) ? 200 : 503, text: lines.join("") };
}
