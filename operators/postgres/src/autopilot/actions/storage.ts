import { compareQuantities, durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { clamp, mebibytes, roundUp, showMiB, showSeconds } from "../amounts.ts";
import type { Finding } from "../governor.ts";
import type { Action, Picture, Server } from "../picture.ts";
import { roomWantedBy } from "./standbys.ts";
import { walHolders } from "./wal.ts";

/** The share of a volume that is kept free, however slowly it fills. */
const RESERVE = 0.15;
const STEP = { least: 1.25, most: 2 } as const;

interface Need {
  readonly evidence: string;
  readonly sizeMiB: number;
  readonly secondsLeft: number;
}

export const growStorage: Action<"storage"> = (picture, options, before) => {
  const state =
    before.size && compareQuantities(before.size, options.max) > 0 ? { ...before, size: options.max } : before;
  const needs = picture.servers.flatMap((server) => needOf(server, picture, durationMs(options.horizon) / 1000) ?? []);
  const [first] = needs.sort((a, b) => a.secondsLeft - b.secondsLeft || b.sizeMiB - a.sizeMiB);
  if (!first) return { state, findings: [] };

  const windowMs = durationMs(options.window);
  // To wait out the window would use up half the time that is left, or more.
  const waitMs = first.secondsLeft * 1000 <= 2 * windowMs ? 0 : windowMs;
  const base = { key: "filling", evidence: first.evidence, waitMs };
  const [now, most] = [mebibytes(picture.spec.storageSize), mebibytes(options.max)];
  const wanted = roundUp(Math.max(...needs.map(({ sizeMiB }) => sizeMiB)), 1024);
  const size = wanted >= most ? options.max : `${wanted / 1024}Gi`;
  const finding: Finding<State<"storage">> =
    now >= most
      ? { ...base, reason: "StorageAtBound", advice: "Raise autopilot.storage.max, or make room" }
      : { ...base, reason: "GrowingStorage", remedy: `grow the volumes to ${size}`, choice: { size } };
  return { state, findings: [finding] };
};

function needOf(server: Server, picture: Picture, horizonSeconds: number): Need | undefined {
  const { name, disk, capacityMiB = 0 } = server;
  const size = Math.max(mebibytes(picture.spec.storageSize), capacityMiB);
  // A much smaller file system has yet to follow the last growth. A much larger one is shared, and would not grow.
  if (!disk || disk.sizeMiB <= size / STEP.least || disk.sizeMiB > 2 * size) return undefined;

  const rate = disk.growthKiBps / 1024;
  const secondsLeft = disk.freeMiB <= 0 ? 0 : disk.freeMiB / rate;
  const forCopy = roomWantedBy(server, picture);
  const short = disk.freeMiB < RESERVE * disk.sizeMiB;
  if (!short && secondsLeft > horizonSeconds && disk.freeMiB >= forCopy) return undefined;

  const needed = (disk.usedMiB + Math.max(2 * rate * horizonSeconds, forCopy)) / (1 - RESERVE);
  const facts = [
    `The volume of ${name} has ${showMiB(disk.freeMiB)} of ${showMiB(disk.sizeMiB)} free`,
    rate > 0 && `At ${showMiB(rate)} a second it is full in ${showSeconds(secondsLeft)}`,
    disk.freeMiB < forCopy && `A new copy of the data needs ${showMiB(forCopy)}`,
    ...walHolders(server, picture, disk.sizeMiB / 10).map(({ evidence }) => evidence),
  ];
  const sizeMiB = clamp(needed, STEP.least * size, STEP.most * size);
  return { evidence: facts.filter(Boolean).join(". "), sizeMiB, secondsLeft };
}
