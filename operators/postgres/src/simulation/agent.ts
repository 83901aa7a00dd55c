import { type Beat, SILENCE_MS } from "../protocol/beat.ts";
import { beatOf } from "../protocol/election.ts";
import { upstreamIn } from "../protocol/following.ts";
import { isSameQuorum } from "../protocol/quorum.ts";
import { isSameMember, isSameStage, quorumInForce } from "../protocol/record.ts";
import type { Action, Mode, Situation, Source } from "../protocol/situation.ts";
import { isActive, nextStep } from "../protocol/step.ts";
import { append, forksOf, Violation } from "./ledger.ts";
import { inspect, release, sourceAt, stream } from "./postgres.ts";
import { type Agent, type Machine, SYSTEM, type World } from "./world.ts";

const majors: readonly number[] = [SYSTEM.major];
const PRIMARY_DATA = { system: SYSTEM, standby: false };
const STANDBY_DATA = { system: SYSTEM, standby: true };

/** The agent takes in the record and the heartbeats that can reach it. */
export function listen(world: World, machine: Machine): void {
  const { agent } = machine;
  if (!agent || machine.deaf) return;
  if (world.apiUp && machine.online && machine.watching) agent.view = world.record;
  for (const other of world.machines) {
    const beat = other.muted ? undefined : other.agent?.beat;
    if (beat && other !== machine && world.connects(machine, other))
      agent.heard[other.ordinal] = { beat, at: world.now };
  }
}

/** The agent looks, tells the others and decides. Anything may happen before it acts. */
export function decide(world: World, machine: Machine, agent: Agent): Action {
  const situation = look(world, machine, agent);
  agent.beat = beatOf(situation, agent.crashed);
  if (world.flaw === "wiped member votes" && !machine.disk.data && agent.beat.record) {
    agent.beat = { ...agent.beat, suspects: true, vote: { term: 0, lsn: 0n } };
  }
  const action = nextStep(situation);
  agent.last = action;
  if (action.do !== "rest") agent.pending = { action };
  return action;
}

function look(world: World, machine: Machine, agent: Agent): Situation {
  const { name, address, disk } = machine;
  const { incarnation, promised, lineage, data: wal } = disk;
  const data = wal && (wal.standby ? STANDBY_DATA : PRIMARY_DATA);
  const peers: Beat[] = [];
  for (const heard of agent.heard) if (heard && world.now - heard.at < SILENCE_MS) peers.push(heard.beat);
  if (world.flaw === "smaller quorum") forgeVote(agent, peers);
  const server = agent.postgres && wal && inspect(world, agent.postgres, wal);
  const condemned = promised !== undefined && machine.copyIn === promised.term && !promised.election;
  const asks = (condemned || !server?.streaming) && server?.mode.as !== "primary";
  const source = asks ? askSource(world, machine) : undefined;
  const starved = wal !== undefined && wal.written.lsn < wal.consistentAt && wal.written.lsn < (source?.oldest ?? 0n);
  const broken = condemned || starved;
  const self = { cluster: "db", name, incarnation, address, majors, data, lineage, promised, broken };
  return { self, lease: agent.view, policy: world.policy, peers, server, source, waitedMs: world.now - agent.since };
}

/** Makes do with one standby fewer, by giving a silent one the member's own voice. */
function forgeVote({ beat, view }: Agent, peers: Beat[]): void {
  if (!beat) return;
  const silent = quorumInForce(view).standbys.find(
    (each) => ![beat, ...peers].some((peer) => isSameMember(peer, each)),
  );
  if (silent) peers.push({ ...beat, ...silent });
}

function askSource(world: World, machine: Machine): Source | undefined {
  const { promised } = machine.disk;
  const upstream = promised && isActive(promised) ? upstreamIn(promised) : undefined;
  const wal = upstream && sourceAt(world, machine, upstream)?.disk.data;
  return wal && { term: upstream.term, forks: forksOf(wal.synced), oldest: wal.oldest, checkpointed: true };
}

/** Carries out the pending action, or the next part of it. With `delayed`, a swap lands later or never. */
export function act(world: World, machine: Machine, agent: Agent, delayed: boolean = false): void {
  const { pending, postgres } = agent;
  if (!pending) return;
  agent.pending = undefined;
  const { action } = pending;
  const { disk } = machine;
  switch (action.do) {
    case "swap":
      if (!machine.online) break;
      if (delayed) world.inFlight.push(action.next);
      else world.compareAndSwap(action.next);
      break;
    case "promise":
      if (!isSameStage(action.record, disk.promised)) agent.since = world.now;
      disk.promised = action.record;
      if (world.flaw !== "promise before fsync" || !action.record.election) disk.syncedPromise = action.record;
      break;
    case "note":
      disk.lineage = action.lineage;
      break;
    case "initialize": {
      const first = append(undefined, 1);
      disk.data = { standby: false, written: first, synced: first, oldest: 0n, consistentAt: 0n };
      break;
    }
    case "demote":
      if (disk.data) disk.data.standby = true;
      break;
    case "run":
      run(world, machine, agent, action.mode);
      break;
    case "stop":
      if (action.how === "fast") for (const other of world.machines) stream(world, other, 1000n, "reported");
      agent.postgres = undefined;
      break;
    case "mark":
      if (postgres) postgres.mark = disk.data?.synced.lsn;
      break;
    case "promote":
      if (!postgres || !disk.data) break;
      world.ledger.promote(action.term, disk.data.written);
      disk.data.written = append(disk.data.written, action.term);
      Object.assign(disk.data, { standby: false, synced: disk.data.written });
      postgres.mode = { as: "primary", term: action.term, quorum: undefined, open: false };
      postgres.obeyed = postgres.mode;
      break;
    case "rewind":
    case "clone": {
      const source = sourceAt(world, machine, action.upstream)?.disk.data;
      const { term } = action.upstream;
      if (!source) break;
      if (!pending.copy) {
        agent.postgres = undefined;
        machine.copyIn = undefined;
        if (action.do === "rewind") {
          disk.lineage = { term, as: "rewinding" };
          const garbage = append(undefined, 0);
          disk.data = { standby: false, written: garbage, synced: garbage, oldest: 0n, consistentAt: 0n };
        }
        agent.pending = { action, copy: source.synced };
        break;
      }
      const { copy } = pending;
      const consistentAt = action.do === "rewind" ? source.synced.lsn : 0n;
      disk.data = { standby: true, written: copy, synced: copy, oldest: copy.lsn, consistentAt };
      agent.pending = {
        action: { do: "note", lineage: { term, as: action.do === "rewind" ? "rewound" : "follower" } },
      };
      break;
    }
  }
}

function run(world: World, machine: Machine, agent: Agent, mode: Mode): void {
  const wal = machine.disk.data;
  if (wal?.standby !== (mode.as === "standby")) throw new Violation(`${machine.name} runs other data as a ${mode.as}`);
  const { postgres } = agent;
  if (!postgres) {
    // A server that has died since the agent looked is never started open.
    const closed = { ...mode, open: false };
    const idle = { recovered: false, streaming: false, followers: [], mark: undefined, attendedAt: world.now };
    agent.postgres = { mode: closed, obeyed: closed, ...idle };
    return;
  }
  const before = postgres.mode;
  postgres.mode = mode;
  postgres.streaming = false;
  if (world.flaw !== "no fence" || mode.as === "primary" || mode.upstream) postgres.obeyed = mode;
  if (mode.as !== "primary" || before.as !== "primary") return;
  if (!before.quorum || !mode.quorum || !isSameQuorum(before.quorum, mode.quorum)) postgres.mark = undefined;
  // Clients may act on whatever they can now read, so that must last as a commit does.
  if (mode.open && !before.open) world.ledger.acknowledge(mode.term, wal.synced);
  release(world, machine);
}
