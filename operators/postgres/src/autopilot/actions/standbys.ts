import { durationMs } from "trimtab";
import type { Options, State } from "../../api/autopilot.ts";
import { claimName } from "../../api/names.ts";
import { includes } from "../../protocol/quorum.ts";
import { quorumInForce } from "../../protocol/record.ts";
import { slotName } from "../../protocol/slots.ts";
import { mebibytes, showCount, showMiB, showSeconds } from "../amounts.ts";
import { errandFor, followUp } from "../errand.ts";
import type { Finding } from "../governor.ts";
import type { Action, Picture, Server } from "../picture.ts";

type Own = State<"standbys">;

/** For the coarseness of the readings, and the WAL that arrives during a copy. */
const COPY_MARGIN = 1.25;
/** A nearly empty volume reads as empty. */
const LEAST_COPY_MIB = 128;

interface Fault {
  readonly key: string;
  readonly evidence: string;
  readonly waitMs: number;
}

/**
 * The member clones the primary beside its data, as the failover protocol has it do for data that will not start.
 * It keeps its identity and its vote, and gives the copy up if an election begins. So no commit loses a copy.
 */
export const replaceStandbys: Action<"standbys"> = (picture, options, before) => {
  const { errand, notices } = followUp(before.errand, picture, { ok: "StandbyReplaced", failed: "ReplacementFailed" });
  const asked = picture.standbys.find(({ name }) => name === errand?.member);
  // It has recovered while its copy was held back.
  const isNeedless = asked?.reading && !faultOf(asked, picture, options);
  const state = { ...before, errand: options.mode === "Apply" && !isNeedless ? errand : undefined };
  const faulty = picture.standbys
    .flatMap((server) => {
      const fault = faultOf(server, picture, options);
      return fault ? [{ server, fault, obstacle: obstacleToCopy(server, picture, options) }] : [];
    })
    .filter(({ server, obstacle }) => obstacle || server.name !== state.errand?.member)
    .sort((a, b) => a.fault.waitMs - b.fault.waitMs);
  const next = state.errand ? undefined : faulty.find(({ obstacle }) => !obstacle)?.server;

  const findings = faulty.map(({ server, fault, obstacle }): Finding<Own> => {
    // It waits its turn.
    const waitMs = server === next || (obstacle && (!state.errand || server === asked)) ? fault.waitMs : Infinity;
    if (obstacle) return { ...fault, waitMs, reason: "StandbyNotReplaced", advice: obstacle };
    const [remedy, choice] = [`give ${server.name} a new copy`, { errand: errandFor("copy", server, picture) }];
    return { ...fault, waitMs, reason: "ReplacingStandby", remedy, choice };
  });
  const { name, reading } = picture.primary ?? {};
  if (reading?.checksumFailures) {
    findings.push({
      key: `corrupt-primary/${name}`,
      reason: "PrimaryCorrupt",
      evidence: `The primary, ${name}, has read ${showCount(reading.checksumFailures, "page")} with a wrong checksum`,
      waitMs: 0,
      advice: "Switch over to a sound standby",
    });
  }
  return { state, findings, notices };
};

/** The room that a faulty standby needs for its new copy, or 0. */
export function roomWantedBy(server: Server, picture: Picture): number {
  const options = picture.declared.autopilot?.standbys;
  const isFaulty = options?.mode === "Apply" && server !== picture.primary && faultOf(server, picture, options);
  return isFaulty ? copyMiB(picture) : 0;
}

/** Why this standby must not stop for a copy now, or go on with one, with what the owner can do. */
export function obstacleToCopy(server: Server, picture: Picture, options: Options<"standbys">): string | undefined {
  const { record, primary, standbys } = picture;
  const isSteady = record?.quorums.length === 1 && !record.election && !record.successor && !record.upgrade;
  // A copy that has begun uses up the room itself, and keeps the primary too busy for some readings.
  const hasBegun = server.occupied && !server.healthy;
  if (!isSteady || !primary?.healthy || !(primary.reading || hasBegun)) {
    return "It is left alone until the primary and the quorum have settled";
  }
  if (primary.reading?.checksumFailures) return "It is left alone, since the primary has corrupt pages too";

  const quorum = quorumInForce(record);
  const others = standbys.filter(
    (other) =>
      other !== server &&
      other.healthy &&
      includes(quorum, { name: other.name, incarnation: other.incarnation ?? "" }) &&
      (lagOf(other, picture)?.lagMiB ?? 0) < mebibytes(options.maxLag),
  );
  if (others.length < quorum.count) {
    return "It is left alone, since commits would have too few copies without it. Bring another standby back, or raise replicas";
  }
  if (hasBegun) return undefined;
  // A file system that is shared has the data of others too, so its use says nothing of the size of a copy.
  const isShared = (server.disk?.sizeMiB ?? 0) > 2 * (server.capacityMiB ?? Infinity);
  const needed = isShared ? (server.capacityMiB ?? 0) : copyMiB(picture);
  if (!server.disk || !primary.disk || server.disk.freeMiB < needed) {
    return `It has no room for a copy beside its data. Raise storageSize, or delete claim ${claimName(server.name)} and the pod`;
  }
  return undefined;
}

function copyMiB({ primary }: Picture): number {
  return Math.max(LEAST_COPY_MIB, COPY_MARGIN * (primary?.disk?.usedMiB ?? 0));
}

function lagOf({ name }: Server, { primary, record }: Picture): { lagMiB: number; gainKiBps: number } | undefined {
  return primary?.reading?.behind[slotName(record?.term ?? 0, name)];
}

function faultOf(server: Server, picture: Picture, options: Options<"standbys">): Fault | undefined {
  const { name, reading } = server;
  if (!reading) return undefined;
  if (reading.checksumFailures > 0) {
    const evidence = `${name} has read ${showCount(reading.checksumFailures, "page")} with a wrong checksum`;
    return { key: `corrupt/${name}`, evidence, waitMs: 0 };
  }
  const { lagMiB = 0, gainKiBps = 0 } = lagOf(server, picture) ?? {};
  const seconds = (lagMiB * 1024) / gainKiBps;
  if (lagMiB < mebibytes(options.maxLag) || seconds * 1000 <= durationMs(options.catchUpWithin)) return undefined;
  const outlook = gainKiBps > 0 ? `would need ${showSeconds(seconds)} to catch up` : "is not catching up";
  const evidence = `${name} has ${showMiB(lagMiB)} of WAL to replay, and ${outlook}`;
  return { key: `behind/${name}`, evidence, waitMs: durationMs(options.window) };
}
