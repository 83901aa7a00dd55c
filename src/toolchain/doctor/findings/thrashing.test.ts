import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { ConfigMap, Secret } from "../../../kinds/index.ts";
import { clinicTest } from "../clinic.fixture.ts";
import { PASSWORD } from "../foreign-operator.fixture.ts";

const test = clinicTest();
const WATCH = { watchMs: 1500 };

/** Does something again and again, until what it gives is called. */
function repeat(clinic, step) {
  let stopped = false;
  const done = (async () => {
    for (let round = 0; !stopped; round++)
      await step(round).then(
        () => sleep(50),
        () => sleep(50),
      );
  })();
  const stop = () => {
    stopped = true;
    return done;
  };
  clinic.defer(stop);
  return stop;
}

async function running(clinic, options?) {
  await clinic.install();
  const stop = await clinic.run(options);
  await clinic.gadget();
  await clinic.reconciled();
  return { stop, child: { namespace: clinic.namespace, name: "a" } };
}

test.concurrent.for([
  [
    "fight",
    'the managers "autoscaler" and "manager" fight over data.size',
    (admin, child) =>
      admin.patch(ConfigMap, child, { merge: { data: { size: PASSWORD } } }, { fieldManager: "autoscaler" }),
  ],
  [
    "removed",
    'something keeps removing data.size, which the manager "manager" puts back',
    (admin, child) => admin.patch(ConfigMap, child, { merge: { data: { size: null } } }),
  ],
  ["recreated", "it is deleted and created in turn", (admin, child) => admin.delete(ConfigMap, child)],
])(
  "a loop with another party (%s) names the object, field, managers and rate",
  async ([cause, what, meddle], { clinic }) => {
    const { child } = await running(clinic);
    const stop = repeat(clinic, () => meddle(clinic.admin, child));
    const { findings } = await clinic.finds([`thrashing:${cause}`], WATCH);
    expect(findings[0].summary).toBe(`ConfigMap ${clinic.namespace}/a is rewritten again and again: ${what}.`);
    expect(findings[0].details).toEqual([expect.stringMatching(/^\d+ writes in 2 s, or \d+\.\d a second\.$/)]);
    await stop();
    await clinic.finds([], WATCH);
  },
);

test.concurrent("a status with the time in it is a loop, and a stranger's busy object is not", async ({ clinic }) => {
  const { stop } = await running(clinic, { stamps: true });
  const stranger = await clinic.admin.create(ConfigMap, {
    metadata: { namespace: clinic.namespace, name: "stranger" },
  });
  repeat(clinic, (round) =>
    clinic.admin.patch(ConfigMap, stranger.metadata, { merge: { data: { round: `${round % 2}` } } }),
  );
  const { findings } = await clinic.finds(["thrashing:restless"], WATCH);
  expect(findings[0].summary).toContain('the manager "manager" keeps changing status.checkedAt');
  await stop();
  await clinic.run();
  await clinic.finds([], WATCH);
});

test.concurrent("a Secret that is rewritten is found from its metadata", async ({ clinic }) => {
  await running(clinic);
  await clinic.grant(`${clinic.id}-secrets`, [{ ...clinic.rules.children, resources: ["secrets"] }], clinic.namespace);
  const metadata = { namespace: clinic.namespace, name: "a", labels: { [`${clinic.group}/of`]: "a" } };
  repeat(clinic, (round) =>
    clinic.admin.apply(Secret, { metadata, stringData: { password: PASSWORD + round } }, { fieldManager: "manager" }),
  );
  const { findings } = await clinic.finds(["thrashing:restless"], WATCH);
  expect(findings[0].summary).toContain('the manager "manager" keeps changing its data');
});
