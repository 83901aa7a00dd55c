// Runs the failover protocol through many simulated histories, and then the slow tests with real pods.
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { simulate } from "../../../operators/postgres/src/simulation/history.ts";
import { messageOf } from "../../../src/runtime/errors.ts";

const BATCH = 10_000;
const USAGE =
  "Usage: npm run test:long -- failover [--histories N] [--faults N] [--seed N] [--only simulation|cases|campaign]";
const PARTS: readonly string[] = ["simulation", "cases", "campaign"];

function readOptions(): { histories: number; faults: number; seed: number; parts: readonly string[] } {
  const { values } = parseArgs({
    options: {
      histories: { type: "string", default: "500000" },
      faults: { type: "string", default: "200" },
      seed: { type: "string", default: "0" },
      only: { type: "string" },
    },
  });
  const whole = (name: "histories" | "faults" | "seed"): number => {
    if (!/^\d{1,9}$/.test(values[name])) throw new Error(`--${name} must be a whole number below a billion`);
    return Number(values[name]);
  };
  const parts = PARTS.filter((part) => (values.only ?? part) === part);
  if (parts.length === 0) throw new Error(`--only must be one of ${PARTS.join(", ")}`);
  return { histories: whole("histories"), faults: whole("faults"), seed: whole("seed"), parts };
}

let options: ReturnType<typeof readOptions>;
try {
  options = readOptions();
} catch (error) {
  console.error(`error: ${messageOf(error)}\n${USAGE}`);
  process.exit(2);
}

const total = { histories: 0, faults: 0, terms: 0, commits: 0, stopped: 0 };
while (options.parts.includes("simulation") && total.histories < options.histories) {
  const tally = simulate(options.seed + total.histories, Math.min(BATCH, options.histories - total.histories));
  for (const key of ["histories", "faults", "terms", "commits", "stopped"] as const) total[key] += tally[key];
  const { histories, faults, terms, commits, stopped } = total;
  console.log(
    `${histories} histories: ${faults} faults, ${terms} elections, ${commits} acknowledgements, none lost. ${stopped} stopped for want of volumes`,
  );
}

const files: string[] = options.parts.filter((part) => part !== "simulation").map((part) => `${part}.long.ts`);
if (files.length > 0) {
  const flags = ["--config=test/long/failover/vitest.config.ts", "--reporter=verbose", "--bail=1"];
  const env = { ...process.env, CAMPAIGN_FAULTS: String(options.faults), CAMPAIGN_SEED: String(options.seed) };
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...flags, ...files];
  process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit", env }).status === 0 ? 0 : 1;
}
