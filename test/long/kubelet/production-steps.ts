import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { REGISTRY } from "./addresses.ts";
import type { Site } from "./site.ts";

/** Builds and installs the PostgreSQL operator by running the README's own lines. */
export async function followReadme({ dir, env }: Site): Promise<void> {
  const [, steps] =
    /^## PostgreSQL on your cluster$.*?^```sh\n(.*?)^```/ms.exec(readFileSync("README.md", "utf8")) ?? [];
  if (!steps) throw new Error("The README has no production steps.");
  const cwd = join(dir, "project");
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(resolve("."), join(cwd, "node_modules/trimtab"));
  symlinkSync(resolve("bin/trimtab.js"), join(cwd, "node_modules/.bin/trimtab"));
  const shell = spawn("bash", ["-euxc", steps], {
    cwd,
    env: { ...env, IMAGE: `${REGISTRY}/postgres-operator:1`, npm_config_yes: "false" },
    stdio: ["ignore", "inherit", "inherit"],
  });
  const [code] = await once(shell, "exit");
  if (code !== 0) throw new Error("The README's production steps failed.");
}
