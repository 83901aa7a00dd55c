import type { Track } from "../api/autopilot.ts";

/** Something that holds now. It counts once it has held without a break for `waitMs`. */
export type Finding<Choice> = {
  /** The same for as long as it is the same thing. */
  readonly key: string;
  /** Of its Event. */
  readonly reason: string;
  readonly evidence: string;
  readonly waitMs: number;
} & (
  | {
      /** What the owner should do. It holds no figure that moves, since new advice is reported again. */
      readonly advice: string;
    }
  | {
      /** What the autopilot does, as an order: "Grow the volumes to 2Gi". */
      readonly remedy: string;
      readonly choice: Partial<Choice>;
      /** It starts, stops or restarts a server, and so waits until the cluster is whole. */
      readonly disruptive?: boolean;
      /** It takes back a choice that has become harmful, and waits for no cool-down. */
      readonly corrective?: boolean;
      /** It takes back a choice that the cluster could not carry out, which is then not tried again for a day. */
      readonly retreat?: boolean;
    }
);

export interface Notice {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

export interface Pace {
  readonly now: number;
  readonly apply: boolean;
  readonly coolDownMs: number;
  /** Whether the cluster is whole. */
  readonly calm: boolean;
  /** How soon to look again for what no change of an object announces. */
  readonly recheckMs: number;
}

export interface Ruling<State> {
  readonly state: State;
  readonly notices: readonly Notice[];
  readonly disrupted: boolean;
  readonly wakeAt: number;
}

const RETREAT_MS = 86_400_000;

/** Turns findings into choices and Events. All that it remembers is in the state, so a restart changes nothing. */
export function govern<State extends Track>(
  before: State,
  findings: readonly Finding<State>[],
  { now, apply, coolDownMs, calm, recheckMs }: Pace,
): Ruling<State> {
  const stamp = new Date(now).toISOString();
  const cooledAt = (time: string | undefined): number => (time ? Date.parse(time) + coolDownMs : -Infinity);
  const freeAt = Math.max(
    cooledAt(before.lastChange),
    before.takenBack ? Date.parse(before.takenBack) + RETREAT_MS : 0,
  );
  const notices: Notice[] = [];
  const open: { entry: NonNullable<Track["findings"]>[number]; remediable: boolean }[] = [];
  let [state, changed, disrupted, wakeAt] = [before, false, false, Infinity];
  const isDue = (time: number): boolean => {
    if (time > now) wakeAt = Math.min(wakeAt, time);
    return time <= now;
  };

  for (const finding of findings) {
    const { key, reason, evidence } = finding;
    let entry = before.findings?.find((each) => each.key === key) ?? { key, since: stamp };
    const heldAt = Date.parse(entry.since) + finding.waitMs;
    const remediable = "remedy" in finding;
    if (remediable && apply) {
      const due = isDue(Math.max(heldAt, finding.corrective ? -Infinity : freeAt));
      if (due && isDue(finding.disruptive && !calm ? now + recheckMs : now)) {
        state = { ...state, ...finding.choice, lastChange: stamp, ...(finding.retreat && { takenBack: stamp }) };
        notices.push({ type: "Normal", reason, message: `${evidence}. Action: ${finding.remedy}` });
        changed = true;
        disrupted ||= finding.disruptive === true;
      }
      entry = { key, since: entry.since };
    } else {
      const advice = remediable ? finding.remedy : finding.advice;
      if (entry.advice !== advice && isDue(heldAt)) {
        if (isDue(cooledAt(before.reported?.[key]))) {
          const recent = Object.entries(state.reported ?? {}).filter(([, time]) => cooledAt(time) > now);
          state = { ...state, reported: { ...Object.fromEntries(recent), [key]: stamp } };
          entry = { ...entry, evidence, advice };
          notices.push(
            remediable
              ? { type: "Normal", reason: "Recommendation", message: `${evidence}. Recommended: ${advice}` }
              : { type: "Warning", reason, message: `${evidence}. ${advice}` },
          );
        }
      }
    }
    open.push({ entry, remediable });
  }

  // Evidence from before a change says nothing about what is needed after it.
  const kept = open.filter(({ remediable }) => !(changed && remediable)).map(({ entry }) => entry);
  if (changed) isDue(now + recheckMs);
  return { state: { ...state, findings: kept.length > 0 ? kept : undefined }, notices, disrupted, wakeAt };
}
