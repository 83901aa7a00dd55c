// Runs the suites that are too slow for `npm test`: all of them, or the one named, which gets the other arguments.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";

const mainOf = (suite: string): string => `test/long/${suite}/main.ts`;
const suites: string[] = readdirSync("test/long").filter((name) => existsSync(mainOf(name)));
const [wanted, ...args] = process.argv.slice(2);

if (wanted !== undefined && !suites.includes(wanted)) {
  const help = wanted === "--help";
  if (!help) console.error(`error: There is no suite "${wanted}".`);
  console[help ? "log" : "error"](`Usage: npm run test:long [-- ${suites.join("|")} [OPTIONS]]`);
  process.exit(help ? 0 : 2);
}

const chosen: string[] = wanted ? [wanted] : suites;
const failures: string[] = chosen.filter((suite) => {
  console.log(`\n== ${suite}`);
  const { status, signal } = spawnSync(process.execPath, ["--import", "tsx", mainOf(suite), ...args], {
    stdio: "inherit",
  });
  if (signal === "SIGINT") process.exit(130);
  if (status === 2) process.exit(2);
  return status !== 0;
});
for (const suite of failures) console.log(`FAILED ${suite}`);
console.log(`${chosen.length - failures.length} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
