import { once } from "node:events";
import { connect as handshake } from "node:tls";
import { expect, test } from "vitest";
import { unique } from "../../controller/rig.fixture.ts";
import { MutatingWebhookConfiguration, Secret } from "../../kinds/index.ts";
import { defineOperator } from "../../operator/define-operator.ts";
import { systemClock } from "../../runtime/clock.ts";
import { defineKind, z } from "../../schema/index.ts";
import { defineWebhook } from "../define-webhook.ts";
import { installed } from "../installed.fixture.ts";
import { decodeKeyring, encodeKeyring, nextStep, take } from "./keyring.ts";

const DAY_MS = 86_400_000;
const Stamp = defineKind({
  group: "keeper.example.com",
  version: "v1",
  kind: "Stamp",
  spec: z.object({ by: z.string().optional() }),
});
const stamps = defineWebhook(Stamp, {
  default(stamp) {
    stamp.spec.by = "webhook";
  },
});

test("the authority and the server certificate rotate under steady creates, and no create fails", async () => {
  const name = unique("stamps");
  const { admin, proxy, namespace, at, apply, replica, disconnect, until, logs } = await installed(
    defineOperator({ name, webhooks: [stamps] }),
  );
  let aheadMs = 0;
  const options = { clock: { ...systemClock, now: () => Date.now() + aheadMs }, propagation: "2s" };
  await apply();
  const replicas = await Promise.all([replica(options), replica(options)]);
  const create = () => admin.create(Stamp, { metadata: { namespace, generateName: "a-" } }, { dryRun: true });
  await until("the webhook is in force", async () => (await create()).spec.by);

  const secret = at(`${name}-webhook`);
  const ring = async () => decodeKeyring((await admin.find(Secret, secret))?.data ?? {});
  const bundle = async () => {
    const { webhooks } = await admin.get(MutatingWebhookConfiguration, { name: `${name}.${namespace}` });
    return atob(webhooks[0].clientConfig.caBundle);
  };
  const serves = async ({ ports }, { authority, server }) => {
    const socket = handshake({ host: "127.0.0.1", port: ports.webhooks, ca: authority.cert });
    await once(socket, "secureConnect");
    return socket.end().getPeerX509Certificate().toString() === server.cert;
  };
  const failures = [];
  let [creates, done] = [0, false];
  const load = (async () => {
    for (; !done && creates < 20_000; creates++) {
      await create().then(
        ({ spec }) => spec.by || failures.push("not reviewed"),
        (error) => failures.push(error.message),
      );
      // Only a new connection checks a certificate, and each goes to the other replica.
      await disconnect();
    }
  })();
  const after = async (what, act, holds) => {
    const before = await ring();
    await act();
    await until(what, async () => {
      const now = await ring();
      return holds(before, now) && (await Promise.all(replicas.map((each) => serves(each, now)))).every(Boolean);
    });
    const count = creates;
    await until("more creates have passed", () => creates > count + 5);
  };
  const later = (days) => () => {
    aheadMs += days * DAY_MS;
    return admin.patch(Secret, secret, { merge: { metadata: { annotations: { at: `${aheadMs}` } } } });
  };
  const newAuthority = (before, now) => now.retired?.cert === before.authority.cert;
  try {
    for (let renewals = 0; renewals < 8; renewals++) {
      await after("the server certificate is new", later(300), (before, now) => now.server.cert !== before.server.cert);
    }
    await after("the authority is new", later(60), newAuthority);
    await after("the old authority is dropped", later(1), (_, now) => !now.retired);
    await until("only the new one is trusted", async () => (await bundle()) === (await ring()).authority.cert);
    await after("a deleted Secret has brought another", () => admin.delete(Secret, secret), newAuthority);

    proxy.forget();
    const trusted = await bundle();
    await after("the manifests are applied again", apply, () => true);
    expect(await bundle()).toBe(trusted);
    expect(proxy.seen(({ write, resource }) => write && resource !== "leases")).toEqual([]);
  } finally {
    done = true;
    await load;
  }
  expect(failures).toEqual([]);
  expect(logs.filter(({ step }) => step === "start over")).toHaveLength(1);
  expect(JSON.stringify(logs)).not.toContain("PRIVATE KEY");
}, 120_000);

test("a keyring that is damaged is replaced, and one of a later format is only used", async () => {
  const ring = await take("start over", undefined, ["a.b.svc"], 0);
  const other = encodeKeyring(await take("start over", undefined, ["a.b.svc"], 0));
  const data = encodeKeyring(ring);
  expect(decodeKeyring(data)).toEqual(ring);
  expect(decodeKeyring({ ...data, "tls.key": other["tls.key"] })).toBeUndefined();
  expect(decodeKeyring({ ...data, "ca.crt": other["ca.crt"], "ca.key": other["ca.key"] })).toBeUndefined();
  expect(decodeKeyring({ ...data, format: btoa("2"), "ca.key": "" })).toEqual({ server: ring.server });
  expect(nextStep(ring, ["a.b.svc"], 0, true)).toBeUndefined();
  expect(nextStep(ring, ["a.elsewhere.svc"], 0, true)).toBe("renew the server certificate");
  expect(nextStep(ring, ["a.b.svc"], 3651 * DAY_MS, true)).toBe("start over");
});
