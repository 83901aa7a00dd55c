import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { connect } from "../../client/index.ts";
import { systemClock } from "../../runtime/clock.ts";
import { createLogger } from "../../runtime/logger.ts";
import type { Agent } from "./agent.ts";
import type { AgentConfig } from "./config.ts";
import { runNode } from "./run/node.ts";
import { simulateNodes } from "./simulated.ts";

const [path] = process.argv.slice(2);
if (!path) throw new Error("The node agent takes the path of its configuration file as its only argument");
const config = JSON.parse(await readFile(path, "utf8")) as AgentConfig;
if (config.version !== 1) throw new Error(`${path} is from another version of Trimtab: start a new cluster`);

const log = createLogger();
const { kubeconfig } = config;
const client = await connect({ kubeconfig, userAgent: "kubelet", fieldManager: "kubelet", timeoutMs: 10_000, log });
// The agent has no orderly end. Like a machine that loses power it is killed, and its pods with it.
const { signal } = new AbortController();
setMaxListeners(0, signal);
const agent: Agent = { client, clock: systemClock, log, signal };
// Exiting would kill every pod of the node for a failure that concerns one.
process.on("unhandledRejection", (error) => log.error("a background task failed", { error }));

await (config.mode === "run" ? runNode(agent, config) : simulateNodes(agent, config));
