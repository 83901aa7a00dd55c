// Makes a fresh clone ready to run. It is plain JavaScript with no imports from npm, because nothing is installed yet.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`error: Trimtab needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

function packagesIn(lockFile) {
  try {
    return JSON.parse(readFileSync(lockFile, "utf8")).packages;
  } catch {
    return undefined;
  }
}

/** npm keeps a record of what it installed, in the format of the lock file. */
function isInstalled() {
  const wanted = packagesIn("package-lock.json");
  const installed = packagesIn("node_modules/.package-lock.json");
  if (!wanted || !installed) return false;
  return Object.entries(wanted).every(([path, { version, optional }]) =>
    path in installed ? installed[path].version === version : optional || !path.includes("node_modules/"),
  );
}

function run(what, command, args) {
  console.error(`${what}...`);
  // Standard output is left to the program that follows, which may print JSON.
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`error: ${what} failed${error ? `: ${error.message}` : ""}.`);
  process.exit(1);
}

if (!isInstalled()) run("Installing dependencies", "npm", ["ci", "--include=dev", "--ignore-scripts"]);
run("Building", process.execPath, ["--import", "tsx", "scripts/build.ts"]);
