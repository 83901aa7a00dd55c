import { isDeepStrictEqual } from "node:util";
import { durationMs } from "trimtab";
import type { Options, State } from "../../api/autopilot.ts";
import { clamp, roundUp } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import { type Action, type Picture, PLACEMENT_MS } from "../picture.ts";
import { RESOURCES, type Resource, rangeOf, requestsOf } from "../requests.ts";

type Own = State<"resources">;

/** Shares of the request. A step either way ends between the two. */
const USE = { high: 0.9, low: 0.4 } as const;
const HEADROOM = 1.4;
/** The readings of a whole window are not kept, so a step down goes only as far as all of them allow. */
const STEP_DOWN = 0.6;

interface Move {
  readonly resource: Resource;
  readonly way: "up" | "down" | "bound";
  readonly amount: number;
  readonly key: string;
  readonly evidence: string;
  readonly waitMs: number;
}

export const sizeResources: Action<"resources"> = (picture, options, before) => {
  const { now, spec, servers } = picture;
  const current = requestsOf(spec.resources);
  const rolledOut = servers.every(({ healthy, requests }) => healthy && isDeepStrictEqual(requests, current));
  const kept = RESOURCES.flatMap(({ field }) => {
    const chosen = before.requests?.[field];
    return chosen === undefined ? [] : [[field, Math.min(chosen, current[field] ?? 0)]];
  });
  const state: Own = {
    ...before,
    requests: before.requests && Object.fromEntries(kept),
    previous: rolledOut ? undefined : before.previous,
  };

  const stuck = servers.find(({ placeless }) => placeless);
  if (stuck && state.previous) {
    const finding: Finding<Own> = {
      key: "placeless",
      reason: "RestoringResources",
      evidence: `${stuck.name} cannot start: ${stuck.placeless}`,
      waitMs: PLACEMENT_MS,
      remedy: "go back to the earlier requests",
      choice: { requests: state.previous, previous: undefined },
      corrective: true,
      retreat: true,
    };
    return { state, findings: [finding] };
  }
  if (servers.some(({ reading }) => !reading)) return { state, findings: [] };

  const moves = RESOURCES.flatMap((resource) => moveOf(resource, picture, options) ?? []);
  const hasHeld = ({ key, way, waitMs }: Move): boolean => {
    const since = state.findings?.find((each) => each.key === key)?.since;
    return way !== "bound" && (since ? Date.parse(since) : now) + waitMs <= now;
  };
  // A rollout takes along a rise that has yet to last, which would otherwise need another after the cool-down.
  const due = moves.some(hasHeld) ? moves.filter((move) => move.way === "up" || hasHeld(move)) : [];
  const requests = { ...state.requests, ...Object.fromEntries(due.map((it) => [it.resource.field, it.amount])) };
  const findings = moves.map((move): Finding<Own> => {
    const { resource, way, amount, key, evidence } = move;
    const base = { key, evidence, waitMs: due.includes(move) ? 0 : move.waitMs };
    if (way === "bound") {
      const advice = `Raise autopilot.resources.${resource.bound}, and the limit in spec.resources if there is one`;
      return { ...base, reason: "ResourcesAtBound", advice };
    }
    const remedy = `request ${amount}${resource.unit} of ${resource.title}, by a rolling restart`;
    const choice = { requests, previous: state.requests ?? {} };
    return { ...base, reason: "ChangingResources", remedy, choice, disruptive: true };
  });
  return { state, findings };
};

function moveOf(resource: Resource, picture: Picture, options: Options<"resources">): Move | undefined {
  const { field, name, title, unit, step, bound } = resource;
  // Any member may become the primary, so all are sized for the busiest.
  const [busiest] = picture.servers
    .map((server) => ({ member: server.name, use: server.reading?.load[field] ?? 0 }))
    .sort((a, b) => b.use - a.use);
  if (!busiest || options[bound] === undefined) return undefined;

  const [least, most] = rangeOf(resource, picture.declared, options);
  const request = requestsOf(picture.spec.resources)[field] ?? 0;
  const move = (way: Move["way"], wanted: number): Move => ({
    resource,
    way,
    amount: clamp(roundUp(wanted, step), least, most),
    key: `${name}/${way}`,
    evidence: `${busiest.member} uses ${Math.round(busiest.use)}${unit} of ${title}, and requests ${request}${unit}`,
    waitMs: durationMs(way === "down" ? options.downWindow : options.window),
  });
  if (busiest.use > USE.high * request) return move(request < most ? "up" : "bound", HEADROOM * busiest.use);
  const down = move("down", STEP_DOWN * request);
  return busiest.use < USE.low * request && down.amount < request ? down : undefined;
}
