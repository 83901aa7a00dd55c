// Runs every check and then the tests. With arguments, it runs only Vitest and passes them on.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface VitestReport {
  readonly testResults: readonly {
    readonly name: string;
    readonly status: string;
    readonly assertionResults: readonly { readonly status: string; readonly fullName: string }[];
  }[];
}

const CHECKS: readonly string[] = ["lint", "types", "unused", "lint:package", "lint:imports"];

const vitestArgs: string[] = process.argv.slice(2);
const failures: string[] = [];
let passed = 0;

function succeeds(command: string, args: readonly string[]): boolean {
  const { status, signal, error } = spawnSync(command, args, { stdio: "inherit" });
  if (signal === "SIGINT") process.exit(130);
  if (error) console.error(error.message);
  return status === 0;
}

function runChecks(): void {
  for (const check of CHECKS) {
    console.log(`\n== npm run ${check}`);
    if (succeeds("npm", ["run", "--silent", check])) passed++;
    else failures.push(`npm run ${check}`);
  }
}

function runVitest(): void {
  console.log("\n== vitest run");
  const folder = mkdtempSync(join(tmpdir(), "trimtab-report-"));
  const file = join(folder, "report.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const ok = succeeds(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...reporters, ...vitestArgs]);
  const report: VitestReport = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { testResults: [] };
  rmSync(folder, { recursive: true });

  const failedBefore = failures.length;
  for (const { name, status, assertionResults } of report.testResults) {
    const failed = assertionResults.filter((test) => test.status === "failed");
    passed += assertionResults.filter((test) => test.status === "passed").length;
    failures.push(...failed.map((test) => `${name}: ${test.fullName}`));
    // A file that cannot be imported, or whose hook throws, has no failed test to show for it.
    if (status === "failed" && failed.length === 0) failures.push(name);
  }
  if (!ok && failures.length === failedBefore) failures.push("vitest run");
}

if (vitestArgs.length === 0) runChecks();
runVitest();
for (const failure of failures) console.log(`FAILED ${failure}`);
console.log(`${passed} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
