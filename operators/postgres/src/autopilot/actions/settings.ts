import { isDeepStrictEqual } from "node:util";
import { durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { clamp, mebibytes, powerOfTwoFrom, showMiB, showNumber } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import { chosenParameters, maxWalSize, ownersValue, type Surroundings, workMem } from "../parameters.ts";
import type { Action, Picture } from "../picture.ts";
import { requestsOf } from "../requests.ts";

type Own = State<"settings">;

/** PostgreSQL forces a checkpoint at about half of `max_wal_size`, since the last one's WAL is still there. */
const WAL_PER_CHECKPOINT = 1.9;
/** Data takes about twice the room in memory that it does in a temporary file. */
const IN_MEMORY = 2;

export const tuneSettings: Action<"settings"> = (picture, options, before) => {
  const around = surroundingsOf(picture, options);
  const smallest = Math.min(...picture.servers.map(({ requests }) => requests?.memoryMiB ?? Infinity));
  const state: Own = {
    ...before,
    smallestPodMiB: smallest < (requestsOf(around.spec.resources).memoryMiB ?? 0) ? smallest : undefined,
    workMemMiB: before.workMemMiB && Math.min(before.workMemMiB, mebibytes(options.maxWorkMem)),
    maxWalSizeMiB: before.maxWalSizeMiB && Math.min(before.maxWalSizeMiB, mebibytes(options.maxWalSize)),
  };
  const tuning = [
    ownersValue(around.spec, "max_wal_size") === undefined && checkpoints(picture, around, state),
    ownersValue(around.spec, "work_mem") === undefined && temporaryFiles(picture, around, state),
  ];
  return {
    state,
    findings: [sizing(around, state), ...tuning].filter((finding) => finding !== undefined && finding !== false),
  };
};

export function surroundingsOf({ spec, declared, volumeMiB }: Picture, options: Surroundings["options"]): Surroundings {
  return { spec: { ...spec, parameters: declared.parameters }, volumeMiB, options };
}

/** It waits for nothing, so that new resources and their settings take one rollout. */
function sizing(around: Surroundings, state: Own): Finding<Own> | undefined {
  const sizedFor = requestsOf(around.spec.resources);
  const [before, after] = [chosenParameters(around, state), chosenParameters(around, { ...state, sizedFor })];
  const changed = Object.entries(after).filter(([name, value]) => before[name] !== value);
  if (isDeepStrictEqual(sizedFor, state.sizedFor ?? {}) || changed.length === 0) return undefined;
  const amounts = [
    sizedFor.cpuMillis && `${sizedFor.cpuMillis}m of CPU`,
    sizedFor.memoryMiB && `${sizedFor.memoryMiB}Mi of memory`,
  ];
  return {
    key: "sizing",
    reason: "SizingSettings",
    evidence: `Each pod requests ${amounts.filter(Boolean).join(" and ")}`,
    waitMs: 0,
    remedy: `set ${changed.map(([name, value]) => `${name} to ${value}`).join(", ")}`,
    choice: { sizedFor },
    corrective: true,
  };
}

function checkpoints({ primary }: Picture, around: Surroundings, state: Own): Finding<Own> | undefined {
  if (!primary?.reading) return undefined;
  const { load, checkpointSeconds } = primary.reading;
  const { value, most } = maxWalSize(around, state);
  // A backup or the CHECKPOINT command forces one too, so the rate of WAL must account for them.
  const needed = (load.walKiBps / 1024) * checkpointSeconds * WAL_PER_CHECKPOINT;
  if (load.forcedCheckpoints === 0 || needed <= value) return undefined;
  const evidence = `${primary.name} writes ${showMiB(load.walKiBps / 1024)} of WAL a second, and with a max_wal_size of ${value}MB ${load.forcedCheckpoints} of its recent checkpoints came before their time`;
  const base = { key: "checkpoints", evidence, waitMs: durationMs(around.options.window) };
  if (value >= most) {
    const advice = "Raise autopilot.settings.maxWalSize, or storageSize: WAL gets at most a quarter of the volume";
    return { ...base, reason: "SettingsAtBound", advice };
  }
  const to = Math.min(powerOfTwoFrom(needed), most);
  return { ...base, reason: "TuningSettings", remedy: `set max_wal_size to ${to}MB`, choice: { maxWalSizeMiB: to } };
}

function temporaryFiles({ servers, spec }: Picture, around: Surroundings, state: Own): Finding<Own> | undefined {
  const loads = servers.flatMap(({ name, reading }) => (reading ? [{ name, ...reading.load }] : []));
  const { least, value, most } = workMem(around, state);
  const memory = requestsOf(spec.resources).memoryMiB ?? Infinity;
  const active = Math.max(1, ...loads.map((load) => load.active));
  // Every query that runs may take it. It is raised within a quarter of the memory, and lowered beyond a half.
  const affordable = clamp(Math.floor(memory / 4 / active), least, most);
  const tune = (to: number): { reason: string; remedy: string; choice: Own } => ({
    reason: "TuningSettings",
    remedy: `set work_mem to ${to}MB`,
    choice: { workMemMiB: to },
  });
  if (value > least && value * active > memory / 2) {
    const evidence = `${showNumber(active)} queries run at once with a work_mem of ${value}MB, in ${memory}Mi of memory`;
    return { key: "crowded", evidence, waitMs: 0, ...tune(affordable), corrective: true };
  }

  const [worst] = loads.sort((a, b) => b.tempKiBps - a.tempKiBps);
  if (!worst?.tempKiBps) return undefined;
  const fileMiB = worst.tempFileKiB / 1024;
  const evidence = `${worst.name} writes ${showMiB(worst.tempKiBps / 1024)} a second to temporary files of about ${showMiB(fileMiB)}, with a work_mem of ${value}MB`;
  const base = { key: "temporary-files", evidence, waitMs: durationMs(around.options.window) };
  if (value >= affordable || fileMiB > affordable) {
    const advice = "Raise autopilot.settings.maxWorkMem or the memory request, or set work_mem for those queries alone";
    return { ...base, reason: "SettingsAtBound", advice };
  }
  return { ...base, ...tune(Math.min(powerOfTwoFrom(Math.max(2 * value, IN_MEMORY * fileMiB)), affordable)) };
}
