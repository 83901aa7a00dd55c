import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mirrorFolder } from "./mirror-folder.ts";

function folders(script) {
  const root = mkdtempSync(join(tmpdir(), "trimtab-mirror-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const sh = (line, cwd) => execFileSync("sh", ["-ec", line], { cwd, encoding: "utf8" });
  sh(`mkdir from to; ${script}`, root);
  const list = (folder) => sh("find . -printf '%p %y %m %l\\n' -type f -printf '%p %s %Ts\\n' | sort", folder);
  return { from: join(root, "from"), to: join(root, "to"), list };
}

test("a mirror ends equal to its source, whatever stood under each name", async () => {
  const { from, to, list } = folders(`
    cd from; mkdir -m 750 a; echo one > a/x; chmod 600 a/x; touch -d 2001-01-01 a/x; ln -s /nowhere b; echo two > c
    cd ../to; ln -s ../from a; mkdir -p b/deep c extra/deep`);
  await mirrorFolder(from, to);
  expect(list(to)).toBe(list(from));
  expect(readFileSync(join(to, "a/x"), "utf8")).toBe("one\n");
});

test("a file that is copied already is spared, and one that vanishes is left out", async () => {
  const { from, to, list } = folders("echo new | tee from/kept from/gone from/missing; echo old > to/kept");
  await mirrorFolder(from, to, (path) => (path.endsWith("gone") ? Boolean(rmSync(path)) : true));
  expect(readFileSync(join(to, "kept"), "utf8")).toBe("old\n");
  expect(list(to)).toContain("missing");
  expect(list(to)).not.toContain("gone");
});
