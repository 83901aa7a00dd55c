import { type FaultProxy, startProxy } from "../../../src/local/proxy/index.ts";
import type { SeenRequest } from "../../../src/local/proxy/request.ts";
import { machineTime } from "../fleet/protocol.ts";
import { Replica } from "../fleet/replica.ts";
import type { Ground } from "../fleet/suite.ts";
import type { History } from "./evidence.ts";

/** A replica behind a proxy of its own, which notes when each of its writes arrives. */
export class Member {
  readonly id: string;
  readonly proxy: FaultProxy;
  readonly replica: Replica;
  readonly #writes: { at: number; name: string }[] = [];
  readonly #leaseWrites: { at: number; holds: boolean; request: SeenRequest }[] = [];

  static async start({ cluster, bundle }: Ground, id: string, flags: readonly string[]): Promise<Member> {
    const proxy = await startProxy({ kubeconfig: cluster.kubeconfig });
    const member = new Member(id, proxy, new Replica(bundle, proxy.kubeconfig, flags));
    await member.replica.started();
    return member;
  }

  private constructor(id: string, proxy: FaultProxy, replica: Replica) {
    this.id = id;
    this.proxy = proxy;
    this.replica = replica;
    // A rule that takes no request is still shown each one as it arrives.
    proxy.hold((request) => {
      const { write, resource, name = "", body } = request;
      const at = machineTime();
      if (write && resource === "leases") {
        this.#leaseWrites.push({ at, request, holds: Boolean(JSON.parse(body).spec.holderIdentity) });
      } else if (write && resource !== "events") this.#writes.push({ at, name });
      proxy.forget();
      return false;
    });
  }

  get history(): History {
    const claims = this.#leaseWrites.filter(({ request }) => request.status === 200 || request.status === 201);
    return { id: this.id, reports: this.replica.reports, writes: this.#writes, claims };
  }
}
