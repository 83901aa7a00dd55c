import { sleep, systemClock } from "../../../src/runtime/clock.ts";
import type { Ground } from "../fleet/suite.ts";
import { type Crew, type Handover, LEASE_SECONDS } from "./crew.ts";
import type { Member } from "./member.ts";
import type { Random } from "./random.ts";

export interface Fault {
  readonly name: string;
  strike(): Promise<unknown>;
}

export function faultsFor({ cluster }: Ground, crew: Crew, random: Random): Fault[] {
  const endLeader = (signal: Handover["signal"]): Fault => ({
    name: `${signal} to the leader`,
    async strike(): Promise<void> {
      const leader = await crew.leader();
      await crew.depose(leader === crew.survivor ? await crew.pause(leader) : leader, signal);
    },
  });
  const everyProxy = (name: string, act: (proxy: Member["proxy"]) => unknown): Fault => ({
    name,
    strike: async () => crew.living.map(({ proxy }) => act(proxy)),
  });
  return [
    endLeader("SIGTERM"),
    endLeader("SIGKILL"),
    everyProxy("every connection reset", (proxy) => proxy.resetConnections()),
    everyProxy("every watch broken", (proxy) => proxy.resetWatches()),
    { name: "SIGSTOP to the leader, past its lease", strike: async () => crew.pause(await crew.leader()) },
    {
      name: "SIGKILL to a standby",
      async strike(): Promise<void> {
        const leader = await crew.leader();
        await crew.end(crew.living.findLast((member) => member !== leader) as Member, "SIGKILL");
      },
    },
    {
      name: "API server killed and restarted",
      async strike(): Promise<void> {
        await cluster.fault("kill", "apiserver");
        await sleep(systemClock, random.below(LEASE_SECONDS * 1000));
        await cluster.fault("heal", "apiserver");
      },
    },
  ];
}
