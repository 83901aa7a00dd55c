import { claimName } from "../api/names.ts";
import { callElection, claimTerm, describeElectorate, isElectorate, isUsable, missesLeader } from "./election.ts";
import { isSameMember, leaderOf, namedMembers, quorumInForce } from "./record.ts";
import { type Action, type ActiveRecord, type Mode, type Situation, type Upstream, waiting } from "./situation.ts";
import { isOnHistory } from "./wal.ts";

/** How long a voter whose WAL has diverged waits to be left out of the record, which lets it rewind in place. */
const RELEASE_MS = 10_000;
/** How long a member whose server is down stays out of an election that does not need it, and of the clients' return. */
const ASIDE_MS = { election: 2000, after: 300 } as const;

export function upstreamIn(record: ActiveRecord): Upstream | undefined {
  const leader = leaderOf(record);
  return leader && { term: record.term, name: leader.name, address: leader.address };
}

/** The next step of a member that does not lead the promised term. */
export function follow(situation: Situation, record: ActiveRecord): Action {
  const { self, server } = situation;
  const { data, lineage } = self;
  const writable = data?.standby === false && lineage?.as !== "rewinding";
  if (server && (writable || server.mode.as === "primary")) return { do: "stop", how: "immediate" };
  if (writable && lineage?.as === "leader") return { do: "demote" };
  // Data that is found writable after this was promoted by hand, and may hold WAL that no leader wrote.
  if (lineage?.as === "leader") return { do: "note", lineage: { term: lineage.term, as: "demoted" } };
  if (writable) {
    return waiting(
      "Diverged",
      `it was promoted by hand. Delete claim ${claimName(self.name)} and the pod to clone it again`,
    );
  }

  const upstream = upstreamIn(record);
  const source = situation.source?.term === record.term ? situation.source : undefined;
  const usable = isUsable(self, record.term);
  if (upstream && source && (!usable || self.broken)) return { do: "clone", record, upstream };
  if (!usable) return server ? { do: "stop", how: "immediate" } : stranded(situation, record);

  if (!server && isSpare(situation, record)) return { do: "rest", state: "Starting" };
  // A standby that is past the fork would report its own WAL as the leader's, so it attaches only once it is aligned.
  const aligned = lineage?.term === record.term && lineage.as !== "demoted";
  // A successor must be closed when it is promoted, and saves a reload by closing as it is fenced.
  const succeeding = record.election !== undefined && record.successor === self.name;
  const open = server?.answers === true && !server.unfit && lineage?.as === "follower" && !succeeding;
  const mode: Mode = { as: "standby", upstream: aligned ? upstream : undefined, open };
  if (server?.mode.as !== "standby" || server.mode.open !== open || !isSame(server.mode.upstream, mode.upstream)) {
    return { do: "run", mode };
  }
  if (!server.answers) return callElection(situation, record) ?? { do: "rest", state: "Starting" };
  const following: Action = { do: "note", lineage: { term: record.term, as: "follower" } };
  if (lineage?.as === "rewound") return following;
  if (!upstream) return claimTerm(situation, record) ?? stranded(situation, record);
  if (server.streaming) {
    return callElection(situation, record) ?? { do: "rest", state: "Streaming", problem: server.unfit };
  }
  if (!source) return stranded(situation, record);

  const { position, starvedAt } = server;
  if (aligned && starvedAt !== undefined && starvedAt < source.oldest) return { do: "clone", record, upstream };
  if (!aligned && position) {
    if (isOnHistory(position, record.term, source.forks)) return following;
    // An election may need a named member's vote at any moment, and data that is being rewound has none.
    if (!namedMembers(record).includes(self.name)) {
      if (source.checkpointed) return { do: "rewind", record, upstream };
    } else if (!record.election || situation.waitedMs >= RELEASE_MS) return { do: "clone", record, upstream };
  }
  return callElection(situation, record) ?? waiting("NotStreaming", `it does not stream from ${upstream.name} yet`);
}

/** The others can finish a young election by themselves, and sooner than with a vote that a server must first start for. */
function isSpare({ peers, waitedMs }: Situation, record: ActiveRecord): boolean {
  const able = peers.filter(({ failing, willing }) => willing && !failing);
  const enough = isElectorate(record, able) && able.length > quorumInForce(record).count;
  return enough && waitedMs >= 0 && waitedMs < ASIDE_MS[record.election ? "election" : "after"];
}

/** There is no leader to follow. */
function stranded(situation: Situation, record: ActiveRecord): Action {
  const leader = leaderOf(record);
  const call = callElection(situation, record);
  if (call) return call;
  if (leader && !missesLeader(situation, record)) {
    return waiting("PrimaryUnreachable", `it cannot use ${leader.name}`);
  }
  const lost = leader && situation.peers.some((peer) => peer.name === leader.name && !isSameMember(peer, leader));
  const cause = leader ? `${leader.name} ${lost ? "has lost its data" : "is away"}` : "there is no primary";
  const message = `${cause}, and a failover that loses nothing needs ${describeElectorate(record)}`;
  const state = situation.server?.position ? "Fenced" : "Waiting";
  return { do: "rest", state, problem: { reason: "AwaitingVoters", message } };
}

function isSame(a: Upstream | undefined, b: Upstream | undefined): boolean {
  return a?.term === b?.term && a?.address === b?.address;
}
