import { isElectorate } from "../protocol/election.ts";
import { fullCount } from "../protocol/quorum.ts";
import { quorumInForce } from "../protocol/record.ts";
import { act, decide, listen } from "./agent.ts";
import { Violation } from "./ledger.ts";
import { commit, stream, timeOutFollowers } from "./postgres.ts";
import type { Machine, World } from "./world.ts";

const ROUND_MS = 500;
const MOST_ROUNDS = 200;
const STEPS_A_ROUND = 6;

/** The controller and the StatefulSet: pods run up to the last that is wanted or named. Gives their machines. */
export function schedulePods(world: World, staleBy: number = 0): readonly Machine[] {
  const count = Math.max(world.policy.replicas, world.podsNamed);
  for (const machine of world.machines) {
    if (!world.apiUp || !machine.online) continue;
    if (machine.ordinal >= count) machine.agent = undefined;
    else if (!machine.agent && !machine.off) world.startPod(machine, staleBy);
  }
  return world.machines.filter(({ agent }) => agent);
}

export function finishRecovery({ agent }: Machine): void {
  if (!agent?.postgres) return;
  agent.postgres.recovered = true;
  agent.crashed = false;
}

/** One step of a member that nothing goes wrong for. Returns whether it had anything to do. */
function step(world: World, machine: Machine): boolean {
  const { agent } = machine;
  if (!agent || machine.paused) return false;
  if (!agent.pending && decide(world, machine, agent).do === "rest") return false;
  const swapping = agent.pending?.action.do === "swap";
  act(world, machine, agent);
  if (swapping) listen(world, machine);
  return true;
}

/** Time passes, and each member that runs gets its turn. Stops early, and returns true, as soon as `done` holds. */
export function fairRound(world: World, done?: () => boolean): boolean {
  world.now += ROUND_MS;
  for (const machine of schedulePods(world)) {
    if (machine.paused) continue;
    listen(world, machine);
    finishRecovery(machine);
    timeOutFollowers(world, machine);
    for (let steps = 0; steps < STEPS_A_ROUND && step(world, machine); steps++) if (done?.()) return true;
    stream(world, machine, 1000n, "reported");
  }
  return done?.() ?? false;
}

function primaryOf(world: World): Machine | undefined {
  return world.machines.find(({ name }) => name === world.record.primary?.name);
}

/** One primary serves, with the full quorum, and every other wanted member streams from it. */
function isHealthy(world: World): boolean {
  const { record, policy } = world;
  const { count, standbys } = quorumInForce(record);
  if (record.election || record.successor || record.quorums.length > 1 || count !== fullCount(policy)) return false;
  if (standbys.length !== (policy.synchronous ? policy.replicas - 1 : 0)) return false;
  return world.machines.every(({ name, ordinal, agent, disk }) => {
    if (ordinal >= policy.replicas) return !agent;
    const state = name === record.primary?.name ? "Serving" : "Streaming";
    const listed = standbys.every((each) => each.name !== name || each.incarnation === disk.incarnation);
    const resting = agent?.last?.do === "rest" && agent.last.state === state && !agent.last.problem;
    return listed && resting && agent.postgres !== undefined && disk.promised === record;
  });
}

/** Ends all faults. The cluster must then become healthy, unless the volumes that an election needs are gone. */
export function recover(world: World): "healthy" | "beyond the promise" {
  world.heal();
  for (const next of world.inFlight.splice(0)) world.compareAndSwap(next);
  for (const { agent } of world.machines) if (agent) agent.last = undefined;
  const volumes = world.machines.map(({ name, disk }) => ({ name, incarnation: disk.incarnation }));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    fairRound(world);
    if (isHealthy(world) && takesCommit(world)) return "healthy";
    const hopeless = world.record.system !== undefined && !isElectorate(world.record, volumes);
    if (hopeless && round >= 12) return "beyond the promise";
  }
  const states = world.machines.flatMap(({ name, agent }) => (agent ? [`${name}: ${describe(agent.last)}`] : []));
  throw new Violation(`stalled: ${[JSON.stringify(world.record), ...states].join("\n")}`);
}

function takesCommit(world: World): boolean {
  const [primary, before] = [primaryOf(world), world.ledger.commits];
  if (!primary?.disk.data) return false;
  commit(world, primary);
  for (const machine of world.machines) stream(world, machine, 1000n, "reported");
  if (!world.ledger.isHeldBy(primary.disk.data.synced)) throw new Violation("lost: the last primary lacks a commit");
  return world.ledger.commits > before;
}

function describe(action: unknown): string {
  return JSON.stringify(action, (_, value: unknown) => (typeof value === "bigint" ? Number(value) : value));
}
