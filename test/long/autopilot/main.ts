// Runs the autopilot's tests, which drive each action with real load. Arguments go to Vitest, and so can name files.
import { spawnSync } from "node:child_process";

const flags: string[] = ["--config=test/long/autopilot/vitest.config.ts", "--reporter=verbose"];
const vitest: string[] = ["node_modules/vitest/vitest.mjs", "run", ...flags, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status === 0 ? 0 : 1;
