import { spawnSync } from "node:child_process";

/** Runs a suite's `*.long.ts` files. The program's arguments go to Vitest, and so can name some of them. */
export function runVitest(suite: string): void {
  const flags = [`--config=test/long/${suite}/vitest.config.ts`, "--reporter=verbose"];
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...flags, ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status === 0 ? 0 : 1;
}
