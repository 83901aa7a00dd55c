import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { messageOf } from "../../../runtime/errors.ts";
import { isAlive, readProcess } from "../../tools/process-table.ts";
import { removeTree } from "../../tools/tree.ts";
import { clearFolder, readState, recordsCluster } from "../cluster-folder.ts";
import type { ControlRequest, StartReport, Status } from "../control.ts";
import { layoutOf, type Plan } from "../plan.ts";
import { ClusterProcesses } from "./cluster.ts";
import { Faults } from "./faults.ts";
import { reservePort } from "./port.ts";
import { HOLDER } from "./sandbox.ts";

// The one process of a cluster that stays on the host and keeps its starter's user. All others die with it.

const plan = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as Plan;
const state = readState(plan.dir);
const port = await reservePort();
const stopping = new AbortController();
const cluster = new ClusterProcesses(plan, port, stopping.signal, onCrash);
const faults = new Faults(cluster, stopping.signal);
let phase: Status["phase"] = "starting";

function status(): Status {
  const supervisor = { pid: process.pid, startedAt: readProcess(process.pid)?.startedAt ?? "" };
  const nodes = plan.nodes.map(({ name }) => name);
  return { phase, dir: plan.dir, pods: plan.pods, nodes, supervisor, enter: cluster.sandbox?.enter };
}

function tell(report: StartReport): void {
  // The callback takes the error of a starter that has just gone, which "disconnect" deals with.
  if (process.connected) process.send?.(report, () => {});
}

function onCrash(name: string, report: string): void {
  console.error(report);
  // Any other program is started again. The namespaces cannot be.
  if (phase === "starting" || name === HOLDER) void stop(report);
}

async function stop(failure?: string): Promise<void> {
  if (phase === "stopping") return;
  phase = "stopping";
  if (failure) tell({ failure });
  stopping.abort();
  try {
    await cluster.kill();
    await removeTree(plan.work);
    if (state) clearFolder(plan.dir, state);
  } finally {
    process.exit(failure ? 1 : 0);
  }
}

async function obey(request: ControlRequest): Promise<void> {
  if (request.action === "stop") void stop();
  if (request.action === "fault") await faults.apply(request.fault, request.target, request.oneWay);
}

const control = createServer(async (request, response) => {
  try {
    await obey((await json(request)) as ControlRequest);
    response.end(JSON.stringify(status()));
  } catch (error) {
    response.writeHead(400).end(messageOf(error));
  }
});

for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => void stop());
process.on("disconnect", () => phase === "starting" && void stop());
// With its owner or its folder gone, nobody would ever stop it.
setInterval(() => ((plan.owner && !isAlive(plan.owner)) || !recordsCluster(plan.dir, plan.work)) && void stop(), 250);

try {
  if (!process.connected) throw new Error("Its starter has gone.");
  const { controlSocket } = layoutOf(plan.work);
  await once(control.listen(controlSocket), "listening");
  chmodSync(controlSocket, 0o600);
  await cluster.start((progress) => tell({ progress }));
  stopping.signal.throwIfAborted();
  phase = "ready";
  tell({ ready: status() });
} catch (error) {
  await stop(messageOf(error));
}
