import { expect } from "vitest";
import { ConfigMap } from "../../../src/kinds/index.ts";
import { clinicTest } from "../../../src/toolchain/doctor/clinic.fixture.ts";
import { render } from "../../../src/toolchain/doctor/render.ts";

const test = clinicTest();
const OBJECTS = 5200;

test("thousands of waiting objects are one short finding, and a list past its limit is cut off and says so", async ({
  clinic,
}) => {
  const { admin, namespace } = clinic;
  await clinic.install();
  await clinic.change({ replicas: 0 });
  let next = 0;
  const fill = async () => {
    for (let index = next++; index < OBJECTS; index = next++) {
      await clinic.gadget(`g${index}`);
      await admin.create(ConfigMap, { metadata: { namespace, name: `c${index}` } });
    }
  };
  await Promise.all(Array.from({ length: 16 }, fill));

  let requests = 0;
  const start = performance.now();
  const report = await clinic.doctor({ client: admin.with({ onRequest: () => requests++ }) });
  console.log(
    `${OBJECTS} objects and as many ConfigMaps: ${requests} requests, ${Math.round(performance.now() - start)} ms without the watch`,
  );
  expect(report.findings).toMatchObject([
    { cause: "scaled-to-zero" },
    { check: "pending", objectCount: OBJECTS, objects: { length: 100 } },
  ]);
  expect(report.notes).toContain("Only the first 5000 configmaps were read.");
  expect(render(report).length).toBeLessThan(1500);
  expect(requests).toBeLessThan(60);
});
