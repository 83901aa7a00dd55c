import { durationMs } from "trimtab";
import type { ActionName, AutopilotSpec, AutopilotStatus, Options, State } from "../api/autopilot.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import { watchBaseline } from "./actions/baseline.ts";
import { sizePool } from "./actions/pool.ts";
import { scaleReplicas } from "./actions/replicas.ts";
import { sizeResources } from "./actions/resources.ts";
import { surroundingsOf, tuneSettings } from "./actions/settings.ts";
import { replaceStandbys } from "./actions/standbys.ts";
import { growStorage } from "./actions/storage.ts";
import { vacuumAged } from "./actions/vacuum.ts";
import { traceWal } from "./actions/wal.ts";
import { mebibytes } from "./amounts.ts";
import { type Choices, effectiveSpec } from "./effective.ts";
import { govern, type Notice } from "./governor.ts";
import { chosenParameters } from "./parameters.ts";
import type { Action, Picture, Server, Spec } from "./picture.ts";
import { SPAN } from "./readings.ts";

/** In order of urgency, as only one of a pass may disturb the servers. Settings follow the resources of the same pass. */
const ACTIONS: { readonly [Name in ActionName]: Action<Name> } = {
  storage: growStorage,
  standbys: replaceStandbys,
  replicas: scaleReplicas,
  resources: sizeResources,
  settings: tuneSettings,
  pool: sizePool,
  vacuum: vacuumAged,
  wal: traceWal,
  baseline: watchBaseline,
};

export interface Seen {
  readonly now: number;
  readonly declared: Spec;
  readonly status: Choices;
  readonly record: ClusterRecord | undefined;
  /** Every place for a server, by ordinal. */
  readonly servers: readonly Server[];
  /** Whether the last pass, on the same spec, found the cluster Ready. */
  readonly ready: boolean;
}

export interface Decision {
  readonly autopilot: AutopilotStatus;
  readonly notices: readonly Notice[];
  /** When time alone may change it. */
  readonly wakeAt: number;
}

export function pictureOf({ now, declared, status, record, servers: all }: Seen): Picture {
  const spec = effectiveSpec(declared, status);
  const servers = all.slice(0, spec.replicas);
  const primary = record?.election ? undefined : servers.find(({ name }) => name === record?.primary?.name);
  const volumeMiB = mebibytes(status.storageSize ?? declared.storageSize);
  return { now, declared, spec, volumeMiB, record, servers, primary, standbys: servers.filter((it) => it !== primary) };
}

/** Runs each action that the spec has. */
export function decide(seen: Seen, wanted: AutopilotSpec): Decision {
  const recheckMs = wanted.intervalSeconds * 1000;
  const names = (Object.keys(ACTIONS) as ActionName[]).filter((name) => wanted[name]);
  const autopilot: AutopilotStatus = Object.fromEntries(names.map((name) => [name, seen.status.autopilot?.[name]]));
  const notices: Notice[] = [];
  let [disrupted, wakeAt] = [false, Infinity];

  const run = <Name extends ActionName>(name: Name): void => {
    const options = wanted[name] as Options<Name>;
    const before = (autopilot[name] ?? {}) as State<Name>;
    const picture = pictureOf({ ...seen, status: { ...seen.status, autopilot } });
    const survey = ACTIONS[name](picture, options, before);
    const ruling = govern(survey.state ?? before, survey.findings, {
      now: seen.now,
      apply: "mode" in options && options.mode === "Apply",
      // A reading must have had the time to show what the last change did.
      coolDownMs: Math.max(durationMs(options.coolDown), SPAN * recheckMs),
      calm: seen.ready && !disrupted && !autopilot.standbys?.errand && picture.servers.every(isAtEase),
      recheckMs,
    });
    autopilot[name] = ruling.state;
    notices.push(...(survey.notices ?? []), ...ruling.notices);
    disrupted ||= ruling.disrupted;
    wakeAt = Math.min(wakeAt, ruling.wakeAt);
  };
  for (const name of names) run(name);
  if (wanted.settings && autopilot.settings) {
    const around = surroundingsOf(pictureOf({ ...seen, status: { ...seen.status, autopilot } }), wanted.settings);
    const parameters = chosenParameters(around, autopilot.settings);
    autopilot.settings = {
      ...autopilot.settings,
      parameters: Object.keys(parameters).length > 0 ? parameters : undefined,
    };
  }
  return { autopilot, notices, wakeAt };
}

function isAtEase({ healthy, occupied }: Server): boolean {
  return healthy && !occupied;
}
