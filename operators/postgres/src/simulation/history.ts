import { MAX_REPLICAS } from "../api/names.ts";
import { makingWayFor } from "../protocol/answer.ts";
import { leaderOf } from "../protocol/record.ts";
import { act, decide, listen } from "./agent.ts";
import { Violation } from "./ledger.ts";
import { commit, stream, timeOutFollowers } from "./postgres.ts";
import { finishRecovery, recover, schedulePods } from "./rounds.ts";
import { type Flaw, type Machine, World } from "./world.ts";

/** Small clusters are quick, and meet the rare orders of events most often. */
const SIZES: readonly number[] = [1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 5, 0];

/** Xorshift, which is all that a schedule needs. */
class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
    for (let warm = 0; warm < 4; warm++) this.below(1);
  }

  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 8) % limit;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }
}

export interface Tally {
  histories: number;
  /** Those that ended, rightly, without a primary, because the volumes that an election needs were wiped. */
  stopped: number;
  terms: number;
  commits: number;
  faults: number;
}

/**
 * Runs the histories of `count` seeds. Throws a `Violation` that names the first seed to break the promise.
 *
 * @param copying whether members are also told to take a new copy, with none of the autopilot's caution
 */
export function simulate(firstSeed: number, count: number, flaw?: Flaw, copying: boolean = false): Tally {
  const tally = { histories: 0, stopped: 0, terms: 0, commits: 0, faults: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    try {
      runHistory(new Dice(seed), tally, flaw, copying);
    } catch (error) {
      throw error instanceof Violation ? new Violation(`seed ${seed}: ${error.message}`) : error;
    }
  }
  return tally;
}

function runHistory(dice: Dice, tally: Tally, flaw: Flaw | undefined, copying: boolean): void {
  const size = (): number => SIZES[dice.below(SIZES.length)] || 6 + dice.below(MAX_REPLICAS - 5);
  const world = new World({ replicas: size(), synchronous: !dice.oneIn(16), continueAlone: dice.oneIn(2) }, flaw);
  if (!dice.oneIn(10)) recover(world);
  const [calm, wiping, scaling] = [3 + dice.below(20), dice.oneIn(2), dice.oneIn(4)];
  // A primary that is deposed without knowing it, while its clients and standbys still reach it, is the hardest case.
  const [first] = world.machines;
  if (first && world.record.system && dice.oneIn(4)) Object.assign(first, { muted: true, deaf: true });

  for (let round = 20 + dice.below(40); round > 0; round--) {
    world.now += dice.below(2500);
    const running = schedulePods(world, dice.oneIn(2) ? dice.below(6) : 0);
    for (let turns = running.length + 1; turns > 0; turns--) {
      const machine = running[dice.below(running.length)];
      if (machine && copying && dice.oneIn(12)) machine.copyIn = world.record.term;
      if (machine) turn(world, machine, dice);
      if (machine?.agent?.beat?.vote && dice.oneIn(calm)) {
        tally.faults++;
        forgetVoter(world, machine, running, dice);
      }
      // An election is short, and the most delicate time.
      if (!dice.oneIn(world.record.election ? 2 + (calm >> 2) : calm)) continue;
      tally.faults++;
      const leader = running.find(({ name }) => name === leaderOf(world.record)?.name);
      const victim = (dice.oneIn(2) ? (leader ?? machine) : machine) ?? world.machines[0];
      if (scaling && dice.oneIn(6)) {
        world.policy = { ...world.policy, replicas: size(), synchronous: !dice.oneIn(16) };
      } else if (machine && world.record.system && !world.record.election && dice.oneIn(12)) {
        // A request may name any member, in any state, as the controller's knowledge of it may be old.
        world.inFlight.push(makingWayFor(machine.name, world.record));
      } else if (victim) strike(world, victim, dice, wiping);
    }
    const late = dice.oneIn(3) ? world.inFlight.splice(dice.below(world.inFlight.length + 1), 1)[0] : undefined;
    if (late && !dice.oneIn(3)) world.compareAndSwap(late);
  }

  if (recover(world) !== "healthy") tally.stopped++;
  tally.histories++;
  tally.terms += world.record.term - 1;
  tally.commits += world.ledger.commits;
}

/** A member gets some way, and may be left between deciding and acting. */
function turn(world: World, machine: Machine, dice: Dice): void {
  const { agent } = machine;
  if (!agent || machine.paused) return;
  if (!dice.oneIn(5)) listen(world, machine);
  if (!dice.oneIn(4)) finishRecovery(machine);
  if (dice.oneIn(4)) timeOutFollowers(world, machine);
  for (let halves = dice.below(12); halves > 0; halves--) {
    if (agent.pending) act(world, machine, agent, dice.oneIn(8));
    else if (decide(world, machine, agent).do === "rest") break;
  }
  if (!dice.oneIn(4)) commit(world, machine);
  const progress = dice.oneIn(4) ? (dice.oneIn(2) ? "written" : "synced") : "reported";
  stream(world, machine, dice.oneIn(4) ? 1n : 1000n, progress);
}

/** A voter's power fails just after the others have heard it, and it comes back with old news. */
function forgetVoter(world: World, voter: Machine, running: readonly Machine[], dice: Dice): void {
  for (const other of running) listen(world, other);
  world.crash(voter);
  world.startPod(voter, dice.below(4));
  voter.deaf = dice.oneIn(2);
}

function strike(world: World, machine: Machine, dice: Dice, wiping: boolean): void {
  const { agent, disk } = machine;
  const bit = 1 << machine.ordinal;
  switch (dice.below(16)) {
    case 0:
    case 1:
      world.crash(machine);
      machine.off = dice.oneIn(3);
      machine.deaf = dice.oneIn(3);
      if (dice.oneIn(3)) machine.address = world.newName();
      break;
    case 2:
      if (wiping) world.wipe(machine);
      break;
    case 3:
      if (agent?.postgres) Object.assign(agent, { postgres: undefined, crashed: true });
      break;
    case 4:
      machine.paused = true;
      break;
    case 5:
    case 6:
      // Cut off from all the others, in one direction or both, and perhaps from the API server.
      if (!dice.oneIn(4)) machine.blocked = ~0;
      if (!dice.oneIn(4)) for (const other of world.machines) other.blocked |= bit;
      machine.online = dice.oneIn(3);
      break;
    case 7:
      machine.blocked = dice.below(1 << MAX_REPLICAS);
      break;
    case 8:
      machine.watching = false;
      break;
    case 9:
      world.apiUp = !world.apiUp || dice.oneIn(2);
      break;
    case 10:
      if (disk.data) disk.data.oldest = disk.data.synced.lsn;
      break;
    case 11:
      machine.muted = true;
      machine.deaf = !dice.oneIn(4);
      break;
    case 12:
    case 13:
      Object.assign(machine, { off: false, paused: false, muted: false, deaf: false, blocked: 0 });
      for (const other of world.machines) other.blocked &= ~bit;
      break;
    default:
      world.heal();
  }
}
