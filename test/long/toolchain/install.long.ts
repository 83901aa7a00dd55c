import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openCluster } from "../../../src/local/cluster/index.ts";
import {
  applySample,
  expectWholePackage,
  gitUrl,
  initWith,
  installedFrom,
  startProgram,
  tarball,
} from "../../installed.fixture.ts";

test.for([
  { from: "a tarball", make: tarball },
  { from: "a git URL", make: gitUrl },
])("from $from, a new project passes its tests and reconciles its sample", async ({ from, make }) => {
  const source = await make();
  const laps = [];
  const timed = async (step, work) => {
    const started = performance.now();
    const result = await work();
    laps.push({ step, seconds: (performance.now() - started) / 1000 });
    return result;
  };

  const host = await timed("install", () => installedFrom(source));
  const user = await timed("init", () => initWith(host, "notes"));
  expect(await timed("test", () => user.succeed("npm", ["test"], { NO_COLOR: "1" }))).toMatch(/Tests +2 passed/);
  const trimtab = "node_modules/.bin/trimtab";
  onTestFinished(() => user.succeed(trimtab, ["cluster", "down", "--dir=.cluster"]));
  await timed("cluster", () => user.succeed(trimtab, ["cluster", "up", "--dir=.cluster"]));
  const cluster = await openCluster(join(user.dir, ".cluster"));
  await timed("run", async () => {
    await applySample(user, cluster, "notes");
    const operator = startProgram(user, cluster, "notes", [trimtab, "run"]);
    await operator.shows("note/note-sample", '.status.conditions[?(@.type=="Ready")].status', "True");
    await operator.shows("configmap/note-sample", ".data.message", "Hello");
    await operator.stop();
  });
  const total = laps.reduce((sum, { seconds }) => sum + seconds, 0);
  const parts = laps.map(({ step, seconds }) => `${step} ${seconds.toFixed(1)}`).join(", ");
  console.log(`From ${from} to a reconciled sample: ${total.toFixed(1)} s (${parts}). The aim is under 90 s.`);

  await expectWholePackage(host);
  const env = { ...cluster.env, PATH: host.bin("") + delimiter + cluster.env.PATH };
  expect(await host.succeed("kubectl", ["pgc", "--help"], env)).toContain("Usage: kubectl pgc");
  const context = join(host.dir, "node_modules/trimtab/dist/postgres");
  const copied = /^COPY (.*) \S+$/m.exec(readFileSync(join(context, "Dockerfile"), "utf8"))[1].split(" ");
  expect(copied.filter((file) => !existsSync(join(context, file)))).toEqual([]);
  expect(await host.succeed(process.execPath, [join(context, "operator.mjs"), "--help"])).toContain("--leader-elect");
});
