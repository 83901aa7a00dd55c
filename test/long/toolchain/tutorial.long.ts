import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CHECKOUT, project } from "../../project.fixture.ts";
import { blocksOf } from "./page.fixture.ts";

const ENTRY = "src/operator.ts";

function shellFor({ info, code }) {
  const file = /\bfile=(\S+)/.exec(info)?.[1];
  // The page shows the entry as init wrote it, and has the reader replace the other files.
  if (file === ENTRY) return `diff - ${file} <<'END'\n${code}END\n`;
  if (file) return `test -f ${file}\ncat > ${file} <<'END'\n${code}END\n`;
  return info === "sh" ? code : "";
}

test("the tutorial works as it is written", async () => {
  const blocks = blocksOf("tutorial.md");
  expect(blocks.filter((block) => !shellFor(block)).map(({ info }) => info)).toEqual(["text", "sh untested"]);
  const reader = project();
  onTestFinished(() => reader.trimtab("cluster", "down", "--dir=shop/.cluster"));
  const script = ["set -eux\n", "trap 'kill $(jobs -p) 2> /dev/null || true' EXIT\n", ...blocks.map(shellFor)].join("");
  const started = performance.now();
  // Until the page sets its own, no command may find a cluster of the person who runs this.
  const env = { TRIMTAB: CHECKOUT, KUBECONFIG: join(reader.dir, "none"), NO_COLOR: "1" };
  const output = await reader.succeed("bash", ["-c", script], env);
  console.log(`The tutorial's commands took ${((performance.now() - started) / 1000).toFixed(0)} s.`);

  const withoutAges = (text) => text.replace(/\d+s$/gm, "");
  expect(withoutAges(output)).toContain(withoutAges(blocks.find(({ info }) => info === "text").code));
  expect(output.match(/Tests +2 passed/g)).toHaveLength(2);
  expect(readFileSync(join(reader.dir, "shop/operator.log"), "utf8")).not.toContain('"level":"error"');
});
