import { fileURLToPath } from "node:url";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import counterOperator, { Counter } from "./operator.ts";

const test = operatorTest(counterOperator);

test("the sample starts at zero", async ({ kubectl }) => {
  await kubectl("apply", "-f", fileURLToPath(new URL("../sample.yaml", import.meta.url)));
  await kubectl("wait", "--for=jsonpath={.status.count}=0", "counter/ticks");
  expect(await kubectl("get", "counters")).toMatch(/^NAME +COUNT +READY +AGE\nticks +0 +True /);
});

// Moving the stored time back stands in for waiting.
test.for([
  ["shortly before it is due", 29_000],
  ["a day late", 86_400_000],
])("restarted %s, it rises once and no sooner than due", async ([, agoMs], { client, namespace, operator, until }) => {
  const name = { namespace, name: "ticks" };
  await operator.stop();
  await client.create(Counter, { metadata: name });
  const countedAt = new Date(Date.now() - agoMs);
  await client.patch(Counter, name, { merge: { status: { count: 7, countedAt } } }, { subresource: "status" });
  await operator.restart();
  await operator.restart();

  const status = await until("the count has risen", async () => {
    const { status } = await client.get(Counter, name);
    return status.count !== 7 && status;
  });
  expect(status.count).toBe(8);
  expect(new Date(status.countedAt) - countedAt).toBeGreaterThanOrEqual(30_000);
});
