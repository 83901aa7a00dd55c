import { pathToFileURL } from "node:url";
import { findCondition } from "../controller/conditions.ts";
import { isReady } from "../controller/is-ready.ts";
import { defineOperator } from "../operator/define-operator.ts";
import { operatorTest } from "../testing/operator-test.ts";
import { defineChart } from "./index.ts";

/** A `test` with the operator of the chart in `folder` running, and a `release` named "one" to drive. */
export function chartTest(kindName, folder, options, testOptions = {}) {
  const chart = pathToFileURL(folder);
  const { kind, controller } = defineChart({
    group: "helm.example.com",
    version: "v1",
    kind: kindName,
    chart,
    ...options,
  });
  const definition = defineOperator({ name: kindName.toLowerCase(), controllers: [controller] });
  return operatorTest(definition, testOptions).extend({
    release: ({ client, namespace, until }, use) => {
      const name = { namespace, name: "one" };
      const get = () => client.get(kind, name);
      /** Waits until the current spec has had a pass that ended for this reason, and gives its Ready condition. */
      const ends = (reason) =>
        until(`the release is ${reason}`, async () => {
          const live = await get();
          const ready = findCondition(live.status?.conditions, "Ready");
          const isCurrent = live.status?.observedGeneration === live.metadata.generation;
          return isCurrent && (reason === "Ready" ? isReady(live) : ready?.reason === reason) && ready;
        });
      const set = async (spec, reason = "Ready") => {
        await client.apply(kind, { metadata: name, spec });
        return ends(reason);
      };
      return use({ kind, name, get, set, ends });
    },
  });
}

/** Restarts the operator, and gives what it wrote in a whole pass over a release that was at rest. */
export async function writesAfterRestart({ operator, until }) {
  await operator.stop();
  const [writes, logs] = [operator.writes.length, operator.logs.length];
  await operator.restart();
  await until("a pass has ended", () => operator.logs.slice(logs).some(({ fields }) => fields.outcome === "ready"));
  return operator.writes.slice(writes);
}
