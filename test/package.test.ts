// The long suite `toolchain` does this from a git URL too.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedCluster } from "../src/testing/cluster.ts";
import {
  applySample,
  expectWholePackage,
  initWith,
  installedFrom,
  startProgram,
  tarball,
} from "./installed.fixture.ts";

test("from a tarball, the package makes a project that tests, builds and runs", { timeout: 600_000 }, async () => {
  const name = "tarball";
  const host = await installedFrom(await tarball());
  await expectWholePackage(host);
  const user = await initWith(host, name);
  // The project must need nothing of the copy that made it.
  rmSync(host.dir, { recursive: true });

  const cluster = await sharedCluster();
  const env = { TRIMTAB_TEST_CLUSTER: cluster.dir, NO_COLOR: "1" };
  expect(await user.succeed("npm", ["test"], env)).toMatch(/Tests +2 passed/);

  const controller = readFileSync(join(user.dir, "src/note/controller.ts"), "utf8")
    .replace("{ defineController }", "{ defineController, TerminalError }")
    .replace("const child", 'if (spec.message === "stop") throw new TerminalError("Stop", "As asked");\nconst child');
  user.write("src/note/controller.ts", controller);
  await user.succeed("npm", ["run", "build"]);
  const kubectl = await applySample(user, cluster, name);
  const note = `notes.${name}.example.com/note-sample`;
  const say = (message) => kubectl("patch", note, "--type=merge", "--patch", JSON.stringify({ spec: { message } }));

  for (const command of [
    ["node_modules/.bin/trimtab", "run"],
    [process.execPath, "image/operator.mjs"],
  ]) {
    const operator = startProgram(user, cluster, name, command);
    await say(command[1]);
    await operator.shows("configmap/note-sample", ".data.message", command[1]);
    // Only with one copy of trimtab in the process does the runtime know the operator's TerminalError.
    await say("stop");
    await operator.shows(note, '.status.conditions[?(@.type=="Stalled")].status', "True");
    await operator.stop();
  }
});
