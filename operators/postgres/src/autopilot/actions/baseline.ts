import { durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { clamp, showNumber, sum } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import type { Action } from "../picture.ts";

type Own = State<"baseline">;
type Usual = NonNullable<Own["usual"]>[string];

/** `slack` is added to a figure before it is compared, so that next to nothing is not many times nothing. */
const FIGURES = [
  { field: "transactions", title: "transactions a second", slack: 20 },
  { field: "rollbacks", title: "rollbacks a second", slack: 2 },
  { field: "active", title: "queries at once", slack: 2 },
  { field: "connections", title: "connections", slack: 10 },
  { field: "walKiBps", title: "KiB of WAL a second", slack: 512 },
] as const;

const DEVIATIONS = 3;
/** Learning moves in steps of this share of the history, and a figure that has stood for five histories is all there is. */
const STEP = { share: 1 / 20, most: 100 } as const;

/**
 * The baseline is a moving mean and variance of each figure's logarithm. A reading stands until the next, so the time
 * between is learnt when that comes, and a cluster at rest writes nothing.
 */
export const watchBaseline: Action<"baseline"> = ({ now, primary, servers }, options, before) => {
  const historySeconds = Math.max(1, durationMs(options.history) / 1000);
  const waitMs = durationMs(options.window);
  const loads = primary?.reading ? servers.flatMap(({ reading }) => reading?.load ?? []) : [];
  const figures = FIGURES.map((figure) => ({
    ...figure,
    value: loads.length > 0 ? Number(sum(loads.map((load) => load[figure.field])).toFixed(1)) : undefined,
  }));
  const at = before.at ? Date.parse(before.at) : now;
  const learnUntil = (time: number): Own =>
    learn(before, Math.max(0, time - at) / 1000, historySeconds, options.factor);

  let state = before;
  if (figures.some(({ field, value }) => value !== before.usual?.[field]?.last)) {
    const learnt = learnUntil(now);
    const usual = figures.map(({ field, value }) => [
      field,
      { mean: 0, variance: 0, ...learnt.usual?.[field], last: value },
    ]);
    state = { ...learnt, at: new Date(now).toISOString(), usual: Object.fromEntries(usual) };
  }

  // What is being judged is not yet part of what it is judged by.
  const known = learnUntil(state === before ? now - waitMs : now);
  if ((known.learntSeconds ?? 0) < historySeconds) return { state, findings: [] };
  const findings = figures.flatMap(({ field, title, slack, value }): Finding<Own>[] => {
    const usual = known.usual?.[field];
    if (value === undefined || !usual) return [];
    const departure = Math.log(value + slack) - usual.mean;
    if (Math.abs(departure) <= bandOf(usual, options.factor)) return [];
    const way = departure > 0 ? "above" : "below";
    const evidence = `The cluster has ${showNumber(value)} ${title}, far ${way} its usual ${showNumber(Math.max(0, Math.exp(usual.mean) - slack))}`;
    return [{ key: `${field}/${way}`, reason: "UnusualLoad", evidence, waitMs, advice: "See what its clients do" }];
  });
  return { state, findings };
};

function bandOf({ variance }: Usual, factor: number): number {
  return Math.max(Math.log(factor), DEVIATIONS * Math.sqrt(variance));
}

/** Takes in that the last figures have stood for this long. */
function learn(state: Own, seconds: number, historySeconds: number, factor: number): Own {
  const stood = FIGURES.flatMap(({ field, slack }) => {
    const usual = state.usual?.[field];
    return usual?.last === undefined ? [] : [{ field, level: Math.log(usual.last + slack), usual: { ...usual } }];
  });
  if (stood.length === 0 || seconds === 0) return state;

  let learntSeconds = Math.min(state.learntSeconds ?? 0, historySeconds);
  const steps = Math.min(Math.ceil(seconds / (STEP.share * historySeconds)), STEP.most);
  const each = Math.min(seconds / steps, STEP.share * historySeconds);
  for (let step = 0; step < steps; step++) {
    const isYoung = learntSeconds < historySeconds;
    learntSeconds = Math.min(learntSeconds + each, historySeconds);
    const weight = each / learntSeconds;
    for (const { level, usual } of stood) {
      // An outlier is learnt only as far as the edge of the band, or it would hide itself.
      const band = isYoung ? Infinity : bandOf(usual, factor);
      const departure = clamp(level - usual.mean, -band, band);
      usual.mean += weight * departure;
      usual.variance = (1 - weight) * (usual.variance + weight * departure ** 2);
    }
  }
  const short = (value: number): number => Number(value.toFixed(7));
  const usual = stood.map(({ field, usual }) => [
    field,
    { ...usual, mean: short(usual.mean), variance: short(usual.variance) },
  ]);
  return { ...state, learntSeconds: short(learntSeconds), usual: Object.fromEntries(usual) };
}
