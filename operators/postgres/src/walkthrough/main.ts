import { once } from "node:events";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "trimtab";
import { type LocalCluster, startCluster } from "trimtab/testing";
import { meddle, remove, scale } from "./day-two.ts";
import { applySample, runOperator, useDatabase } from "./set-up.ts";
import { Shell } from "./shell.ts";
import { NAME, NAMESPACE, progress, say, Tour } from "./tour.ts";

const USAGE: string = `Usage: npm start -- [--check] [--dir D]

Starts a local cluster and the PostgreSQL operator, applies ${NAME}, and stays up until Ctrl-C.

  --check   go on to scale, disturb and delete the database, and then exit
  --dir D   the cluster's folder, which gets its kubeconfig (a temporary one unless given)
  --help    show this`;

interface Options {
  readonly check?: boolean | undefined;
  readonly dir?: string | undefined;
  readonly help?: boolean | undefined;
}

async function walk(tour: Tour, check: boolean): Promise<void> {
  const operator = await runOperator(tour);
  say(`2. Apply ${NAME}`);
  await applySample(tour);
  say("3. Use the database");
  await useDatabase(tour);
  if (!check) return;
  say("4. Scale to five, and back to three");
  await scale(tour);
  say("5. Edit, delete and restart things by hand");
  await meddle(tour, operator);
  say("6. Delete the cluster");
  await remove(tour);
}

async function stayUp(tour: Tour, signal: AbortSignal): Promise<void> {
  const { cluster } = tour.shell;
  const { port } = await cluster.forward({ namespace: NAMESPACE, service: `${NAME}-rw` });
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const uri = (await tour.uris()).readWrite.replace(/@[^/]+/, `@127.0.0.1:${port}`);
  say(`
${NAME} is running. Its kubeconfig is ${cluster.kubeconfig}
In another terminal, in this folder:

  eval "$(npx trimtab cluster env --dir ${quoted(cluster.dir)})"
  kubectl get pgc,pods --namespace ${NAMESPACE}
  psql ${quoted(uri)}

Ctrl-C stops the cluster and deletes its data.`);
  if (!signal.aborted) await once(signal, "abort");
}

async function run({ check = false, dir }: Options, signal: AbortSignal): Promise<number> {
  let cluster: LocalCluster | undefined;
  let tour: Tour | undefined;
  try {
    say("1. Start a local cluster and the operator");
    const folder = dir === undefined ? undefined : resolve(process.env.INIT_CWD ?? ".", dir);
    cluster = await startCluster({ dir: folder, pods: "run", nodes: 3, signal, onProgress: progress });
    tour = new Tour(new Shell(cluster, NAMESPACE, signal));
    await walk(tour, check);
    if (check) say("\nEvery check passed.");
    else await stayUp(tour, signal);
    return 0;
  } catch (error) {
    if (signal.aborted) return 130;
    process.stderr.write(`\nerror: ${messageOf(error)}\n${tour ? `\n${await tour.diagnosis()}\n` : ""}`);
    return 1;
  } finally {
    if (cluster) progress("Stopping the cluster");
    await cluster?.stop();
  }
}

async function main(): Promise<number> {
  let options: Options;
  try {
    options = parseArgs({
      options: { check: { type: "boolean" }, dir: { type: "string" }, help: { type: "boolean" } },
    }).values;
  } catch (error) {
    process.stderr.write(`error: ${messageOf(error)}\n\n${USAGE}\n`);
    return 2;
  }
  if (options.help) {
    say(USAGE);
    return 0;
  }
  const stopping = new AbortController();
  // Under npm, Ctrl-C arrives twice. The second must not cut the cleanup short.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());
  return run(options, stopping.signal);
}

process.exit(await main());
