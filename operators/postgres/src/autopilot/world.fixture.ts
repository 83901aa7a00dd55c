import { PostgresCluster } from "../api/postgres-cluster.ts";
import { active, member, quorum } from "../protocol/members.fixture.ts";
import { mebibytes } from "./amounts.ts";
import { ordersFor } from "./briefing.ts";
import { decide, pictureOf } from "./decide.ts";
import { effectiveSpec } from "./effective.ts";
import { requestsOf } from "./requests.ts";

export const MINUTE = 60_000;

const IDLE = {
  cpuMillis: 0,
  memoryMiB: 100,
  active: 0,
  connections: 0,
  transactions: 0,
  rollbacks: 0,
  walKiBps: 0,
  tempKiBps: 0,
  tempFileKiB: 0,
  forcedCheckpoints: 0,
};

/**
 * A cluster that follows its effective spec at once, and is whole and idle but for what `show` says of each server.
 * Between passes nothing is kept but the status, as JSON, so each pass is that of a new operator.
 */
export class World {
  declared;
  status = {};
  now = Date.parse("2030-01-01T00:00:00Z");
  ready = true;
  record = {};
  show = (_ordinal: number): object => ({});
  notices = [];
  writes = 0;
  wakeAt = Infinity;

  constructor(spec: object) {
    this.declare(spec);
  }

  declare(spec: object) {
    this.declared = PostgresCluster.definition.spec.parse({ replicas: 3, version: "16", ...this.declared, ...spec });
  }

  get spec() {
    return effectiveSpec(this.declared, this.status);
  }

  get reasons() {
    return this.notices.map(({ reason }) => reason);
  }

  get seen() {
    const { replicas, storageSize, resources } = this.spec;
    const sizeMiB = mebibytes(storageSize);
    const ordinals = Array.from({ length: replicas }, (_, ordinal) => ordinal);
    const servers = ordinals.map((ordinal) => {
      const { disk, reading, load, ...rest } = this.show(ordinal);
      const usual = { connectionLimit: 93, checkpointSeconds: 300, checksumFailures: 0, behind: {} };
      return {
        ...member(ordinal),
        podUid: `pod-${ordinal}`,
        healthy: true,
        requests: requestsOf(resources),
        capacityMiB: sizeMiB,
        disk: { sizeMiB, usedMiB: 100, freeMiB: sizeMiB - (disk?.usedMiB ?? 100), growthKiBps: 0, ...disk },
        reading:
          rest.healthy === false
            ? undefined
            : { primary: ordinal === 0, ...usual, load: { ...IDLE, ...load }, ...reading },
        ...rest,
      };
    });
    const record = { ...active, quorums: [quorum(Math.floor(replicas / 2), ...ordinals.slice(1))], ...this.record };
    return { now: this.now, declared: this.declared, status: this.status, record, servers, ready: this.ready };
  }

  /** Gives the Events of this pass. */
  pass() {
    const { autopilot, notices, wakeAt } = decide(this.seen, this.declared.autopilot);
    if (JSON.stringify(autopilot) !== JSON.stringify(this.status.autopilot)) this.writes++;
    this.status = { ...this.status, autopilot: JSON.parse(JSON.stringify(autopilot)) };
    this.status.storageSize = this.spec.storageSize;
    this.notices.push(...notices);
    this.wakeAt = wakeAt;
    return notices;
  }

  /** One pass now, and after that only those that the autopilot asks for. */
  run(minutes: number) {
    const end = this.now + minutes * MINUTE;
    for (this.pass(); this.wakeAt <= end; this.pass()) this.now = this.wakeAt;
    this.now = end;
    return this;
  }

  taskOf(ordinal: number) {
    const picture = pictureOf(this.seen);
    return ordersFor(picture.servers[ordinal], picture, this.declared.autopilot, this.status.autopilot).task;
  }
}
