import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { sharedCluster } from "../src/testing/cluster.ts";
import { kubectl } from "../src/testing/kubectl.ts";
import { until } from "../src/testing/until.ts";
import { CHECKOUT, noteOperator, project, USER_ENV } from "./project.fixture.ts";

/** Packs what `npm test` has just built. Building again would rewrite dist/ under the other tests. */
async function tarball() {
  const copy = project();
  copyCheckout(copy);
  cpSync(join(CHECKOUT, "dist"), join(copy.dir, "dist"), { recursive: true });
  await copy.succeed("npm", ["pkg", "delete", "scripts.prepare"]);
  const [{ filename, files }] = JSON.parse(await copy.succeed("npm", ["pack", "--json"]));
  expect(files.map(({ path }) => path).filter((path) => /\.(test|fixture)\.|^(src|examples)\//.test(path))).toEqual([]);
  return join(copy.dir, filename);
}

/** A repository of the working tree, without dist/: npm has to build it. */
async function gitUrl() {
  const copy = project();
  copyCheckout(copy);
  await copy.succeed("git", ["init", "--quiet"]);
  await copy.succeed("git", ["add", "--all"]);
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  await copy.succeed("git", [...author, "commit", "--quiet", "--message=Working tree"]);
  return `git+${pathToFileURL(copy.dir)}`;
}

function copyCheckout({ dir }) {
  const filter = (path) => !/\/(node_modules|dist|\.git)$/.test(path);
  for (const name of readdirSync(CHECKOUT)) cpSync(join(CHECKOUT, name), join(dir, name), { recursive: true, filter });
}

test.for([
  { from: "a tarball", source: tarball, name: "tarball" },
  { from: "a git URL", source: gitUrl, name: "git" },
])("installed from $from, the package generates, builds and runs", { timeout: 600_000 }, async ({ source, name }) => {
  const group = `${name}.example.com`;
  const user = project({
    "package.json": JSON.stringify({ private: true, type: "module" }),
    "src/operator.ts": noteOperator(group),
    "note.json": JSON.stringify({ apiVersion: `${group}/v1`, kind: "Note", metadata: { name }, spec: { text: "hi" } }),
  });
  await user.succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await source()]);
  const trimtab = join(user.dir, "node_modules/.bin/trimtab");

  expect(existsSync(join(user.dir, "node_modules/vitest"))).toBe(false);
  const imports = ["", "/client", "/kinds", "/testing"].map((subpath) => `import "trimtab${subpath}";`).join("");
  await user.succeed(process.execPath, ["--input-type=module", "--eval", imports]);
  expect(readdirSync(join(user.dir, "node_modules/trimtab/dist/postgres"))).toEqual(
    expect.arrayContaining(["Dockerfile", "agent.mjs", "operator.mjs"]),
  );

  const plugin = join(user.dir, "node_modules/.bin/kubectl-pgc");
  expect(await user.succeed(plugin, ["--help"])).toContain("Usage: kubectl pgc");

  await user.succeed(trimtab, ["generate", "--out=deploy"]);
  await user.succeed(trimtab, ["build", "--out=image"]);
  const cluster = await sharedCluster();
  const namespace = `package-${name}`;
  const run = (...args) => kubectl(cluster, [`--namespace=${namespace}`, ...args]);
  await run("create", "namespace", namespace);
  await run("apply", "--server-side", "-f", join(user.dir, "deploy/crds"));
  await until("the Note is accepted", () => run("apply", "-f", join(user.dir, "note.json")));

  const note = `notes.${group}/${name}`;
  for (const [command, ...args] of [
    [trimtab, "run"],
    [process.execPath, "image/operator.mjs"],
  ]) {
    const env = { ...USER_ENV, KUBECONFIG: cluster.kubeconfig };
    const child = spawn(
      command,
      [...args, `--watch-namespace=${namespace}`, "--metrics-bind-address=0", "--health-probe-bind-address=0"],
      { cwd: user.dir, env },
    );
    onTestFinished(() => child.kill("SIGKILL"));
    const exited = once(child, "exit");
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
      });
    }
    const shows = (object, path, value) =>
      until(`${path} is ${value}`, async () => (await run("get", object, `--output=jsonpath={${path}}`)) === value, {
        explain: () => output,
      });

    await run("patch", note, "--type=merge", "--patch", JSON.stringify({ spec: { text: args[0] } }));
    await shows(`configmap/${name}`, ".data.text", args[0]);
    // Only with one copy of trimtab in the process does the runtime know the operator's TerminalError.
    await run("patch", note, "--type=merge", "--patch", JSON.stringify({ spec: { text: "" } }));
    await shows(note, '.status.conditions[?(@.type=="Stalled")].status', "True");

    child.kill("SIGTERM");
    expect(await exited, output).toEqual([0, null]);
  }
});
