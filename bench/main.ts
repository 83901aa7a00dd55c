import { Argument, Command } from "commander";
import { withProgress } from "../src/cli/progress.ts";
import { cache } from "./cache.ts";
import { idle } from "./idle.ts";
import type { Benchmark, Row } from "./measure.ts";

const BENCHMARKS: Readonly<Record<string, Benchmark>> = { cache, idle };

const command = new Command("npm run bench --")
  .description("Measures Trimtab beside its peers. Exits 1 if a target is missed.")
  .addArgument(new Argument("[names...]", "the benchmarks to run; all unless given").choices(Object.keys(BENCHMARKS)))
  .option("--json", "print the rows as JSON")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();

const rows: Row[] = [];
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (command.args.length === 0 || command.args.includes(name)) rows.push(...(await withProgress(benchmark)));
}
if (command.opts().json) console.log(JSON.stringify(rows, undefined, 2));
else console.table(rows);
process.exitCode = rows.every(({ ours, target }) => ours <= target) ? 0 : 1;
