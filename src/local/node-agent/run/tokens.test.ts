import { expect } from "vitest";
import { systemClock } from "../../../runtime/clock.ts";
import { silentLogger } from "../../../runtime/log.ts";
import { sharedCluster } from "../../../testing/cluster.ts";
import { shell, testOn } from "../bench.fixture.ts";
import { PodTokens } from "./tokens.ts";

testOn(sharedCluster)(
  "a token is bound to its pod, and is replaced after four fifths of its life",
  async ({ bench, signal }) => {
    const pod = await bench.run({ containers: [shell("")] });
    let aheadMs = 0;
    const clock = { ...systemClock, now: () => Date.now() + aheadMs };
    const tokens = new PodTokens({ client: bench.client, clock, log: silentLogger, signal });
    const source = { path: "token", audience: "vault", expirationSeconds: 6000 };
    const first = await tokens.get(pod, source);
    const claims = JSON.parse(Buffer.from(first.split(".")[1] ?? "", "base64url").toString());
    expect(claims).toMatchObject({ aud: ["vault"], "kubernetes.io": { pod: { uid: pod.metadata.uid } } });
    aheadMs = 4_700_000;
    expect(await tokens.get(pod, source)).toBe(first);
    aheadMs = 4_800_000;
    expect(await tokens.get(pod, source)).not.toBe(first);
  },
);
