import { expect, test } from "vitest";
import { leaderOf, quorumInForce } from "../protocol/record.ts";
import { commit, stream } from "./postgres.ts";
import { fairRound, recover } from "./rounds.ts";
import { type Machine, World } from "./world.ts";

/** A healthy cluster whose primary is A, and the verbs to write a trace with. The ledger throws at any loss. */
function cluster(replicas = 3) {
  const world = new World({ replicas, synchronous: true, continueAlone: true });
  recover(world);
  const [A, B, C, D, E] = world.machines;
  const only = (running: Machine[]) => {
    for (const machine of world.machines) machine.paused = !running.includes(machine);
  };
  const verbs = {
    /** Only these run, until `done` or for half a minute. Gives whether it came to that. */
    run(running: Machine[], done?: () => boolean) {
      only(running);
      for (let round = 0; round < 60; round++) if (fairRound(world, done)) return true;
      return false;
    },
    reach: (running: Machine[], done: () => boolean) => expect(verbs.run(running, done)).toBe(true),
    /** Gives whether the commit was acknowledged. */
    write(primary: Machine, ...standbys: Machine[]) {
      only([primary, ...standbys]);
      const before = world.ledger.commits;
      commit(world, primary);
      for (const standby of standbys) stream(world, standby, 1000n, "reported");
      return world.ledger.commits > before;
    },
    promoted: (machine: Machine) => () =>
      leaderOf(world.record)?.name === machine.name && machine.disk.data?.written.term === world.record.term,
    serves: (machine: Machine) => () => verbs.promoted(machine)() && machine.agent?.postgres?.mode.open === true,
    heals: () => expect(recover(world)).toBe("healthy"),
  };
  return { world, A, B, C, D, E, ...verbs };
}

/** C wins term 2 with B's vote, promotes, and is not activated. */
function abortedWinner() {
  const it = cluster();
  expect(it.write(it.A, it.C)).toBe(true);
  it.reach([it.B, it.C], it.promoted(it.C));
  return it;
}

test("a standby that missed an election counts for no primary of a later term", () => {
  const { world, A, B, C, D, E, write, reach, promoted, heals } = cluster(5);
  write(A, C, D);
  reach([C, D, E], promoted(C));
  reach([A, D, E], () => world.record.term === 3 && !world.record.election);
  B.deaf = true;
  B.paused = false;
  stream(world, B, 1000n, "reported");
  expect(B.disk.promised?.term).toBe(1);
  expect(B.agent?.postgres?.streaming).toBe(false);
  heals();
});

test("nobody rewinds toward the address of a wiped leader that has cloned a deposed one", () => {
  const { world, A, B, C, write, run, reach, serves, heals } = cluster();
  reach([B, C], serves(B));
  expect(write(B, C)).toBe(true);
  const held = C.disk.data?.synced;
  world.wipe(B);
  world.startPod(B, world.records.length - 1 - (A.disk.promised?.serial ?? 0));
  Object.assign(B, { watching: false, blocked: 1 << C.ordinal });
  Object.assign(A, { watching: false, blocked: ~0 });
  C.online = false;
  run([A, B, C]);
  expect(B.disk.data?.synced.term).toBe(1);
  expect(C.disk.data?.synced).toBe(held);
  heals();
});

test("a member that has promised a term ignores a record of an earlier one", () => {
  const { world, A, B, C, write, run, reach, serves, heals } = cluster();
  reach([B, C], serves(B));
  expect(write(B, C)).toBe(true);
  world.crash(C);
  world.startPod(C, world.records.length - 1 - (A.disk.promised?.serial ?? 0));
  A.deaf = true;
  C.deaf = true;
  run([A, C]);
  expect([C.agent?.view.term, C.disk.promised?.term, C.disk.data?.synced.term]).toEqual([1, 2, 2]);
  expect(write(A, C)).toBe(false);
  heals();
});

test("a winner that restarts before it is activated admits no client", () => {
  const { world, B, C, write, run, heals } = abortedWinner();
  world.crash(C);
  world.startPod(C);
  world.apiUp = false;
  run([B, C]);
  expect(write(C, B)).toBe(false);
  heals();
});

test("a primary that ran alone does not do so again as a mere winner, with the API server down", () => {
  const { world, A, B, write, run, reach, promoted, heals } = cluster(2);
  reach([A], () => world.record.quorums.length === 1 && quorumInForce(world.record).count === 0);
  expect(write(A)).toBe(true);
  world.compareAndSwap({ ...world.record, serial: world.record.serial + 1, term: 2, election: {} });
  reach([A], promoted(A));
  world.crash(A);
  world.startPod(A);
  world.apiUp = false;
  run([A, B]);
  expect(write(A, B)).toBe(false);
  heals();
});

test("a later term beats a longer branch, and a laggard does not win", () => {
  const { world, A, B, C, write, reach, serves, promoted, heals } = cluster();
  for (let count = 0; count < 9; count++) write(A);
  reach([B, C], serves(B));
  expect(write(B, C)).toBe(true);
  expect(A.disk.data?.synced.lsn).toBeGreaterThan(C.disk.data?.synced.lsn ?? 0n);
  reach([A, C], () => world.record.term === 3 && (promoted(A)() || promoted(C)()));
  expect(leaderOf(world.record)?.name).toBe(C.name);
  heals();
});

test("a member that the record names keeps its data while it is repaired, and votes with it", () => {
  const { world, A, B, C, write, reach, promoted, heals } = cluster();
  write(A, C);
  write(A);
  reach([B, C], promoted(C));
  reach([A, C], () => A.agent?.pending?.copy !== undefined);
  expect(A.agent?.pending?.action.do).toBe("clone");
  world.wipe(C);
  heals();
});

test("a member that is cloned again stays the same member", () => {
  const { world, A, B, C, write, reach, promoted, heals } = cluster();
  write(A, C);
  write(A);
  reach([B, C], promoted(C));
  reach([A, C], () => A.disk.data?.synced.term === 2);
  expect(world.record.election?.winner?.name).toBe(C.name);
  world.wipe(C);
  heals();
});

test("a change of quorum that a wiped member cannot finish is followed by another", () => {
  const { world, A, B, C, D, reach, heals } = cluster(2);
  world.policy = { ...world.policy, replicas: 4 };
  reach([A, C, D], () => quorumInForce(world.record).count === 2);
  world.wipe(C);
  world.wipe(D);
  reach([A, B, C, D], () => world.record.quorums.length > 2);
  heals();
});

test("the standby of two takes over alone when the primary is gone for good", () => {
  const { world, A, B, write, reach, serves } = cluster(2);
  expect(write(A, B)).toBe(true);
  reach([B], serves(B));
  expect([write(B), quorumInForce(world.record).count]).toEqual([true, 0]);
});

test.each([
  ["is away", false],
  ["comes back empty", true],
])("a stale standby is not promoted while the other, which has the last commit, %s", (_, wiped) => {
  const { world, A, B, C, write, run, heals } = cluster();
  expect(write(A, B)).toBe(true);
  if (wiped) world.wipe(B);
  run(wiped ? [B, C] : [C]);
  expect(world.record.term).toBe(1);
  expect(C.agent?.last).toMatchObject({ problem: { message: expect.stringMatching(/needs db-0 .* 2 of db-1, db-2/) } });
  heals();
});

test("the primary goes on committing while the API server is away and its heartbeats are lost", () => {
  const { world, A, B, C, write, run } = cluster();
  world.apiUp = false;
  A.muted = true;
  run([A, B, C]);
  expect(write(A, B)).toBe(true);
});

test("a primary that is scaled away hands over, and no member needs repair", () => {
  const { world, A, B, C, write, reach, serves, heals } = cluster();
  write(A, C);
  reach([B, C], serves(C));
  heals();
  write(C);
  const end = C.disk.data?.synced;
  world.policy = { ...world.policy, replicas: 1 };
  reach([A, B, C], serves(A));
  expect(A.disk.data?.synced.before).toBe(end);
  heals();
});
