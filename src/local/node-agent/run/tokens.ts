import { ServiceAccount } from "../../../kinds/index.ts";
import type { Agent } from "../agent.ts";
import type { BoundPod } from "../pod.ts";
import type { TokenSource } from "./projection.ts";

const DAY_MS: number = 86_400_000;

interface TokenAnswer {
  readonly status: { readonly token: string; readonly expirationTimestamp: string };
}

/** When a token is replaced: after four fifths of its life, and at least daily. */
function renewalTime(issuedAt: number, expiresAt: number): number {
  return issuedAt + Math.min(DAY_MS, (expiresAt - issuedAt) * 0.8);
}

/** The service account tokens of one pod. They are bound to it, so they die with it. */
export class PodTokens {
  readonly #agent: Agent;
  readonly #tokens = new Map<string, { token: string; renewAt: number }>();

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** The wall time at which the first token is due. */
  get renewAt(): number {
    return Math.min(...[...this.#tokens.values()].map(({ renewAt }) => renewAt));
  }

  async get({ metadata, spec }: BoundPod, { audience, expirationSeconds }: TokenSource): Promise<string> {
    const { client, clock } = this.#agent;
    const key = `${expirationSeconds}/${audience}`;
    const known = this.#tokens.get(key);
    if (known && clock.now() < known.renewAt) return known.token;
    const account = { namespace: metadata.namespace, name: spec.serviceAccountName ?? "default" };
    const { status } = (await client.createSubresource(ServiceAccount, account, "token", {
      apiVersion: "authentication.k8s.io/v1",
      kind: "TokenRequest",
      spec: {
        audiences: audience ? [audience] : [],
        expirationSeconds,
        boundObjectRef: { apiVersion: "v1", kind: "Pod", name: metadata.name, uid: metadata.uid },
      },
    })) as TokenAnswer;
    this.#tokens.set(key, {
      token: status.token,
      renewAt: renewalTime(clock.now(), Date.parse(status.expirationTimestamp)),
    });
    return status.token;
  }
}
