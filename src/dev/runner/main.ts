// The process of one version of an operator's code. It starts ahead of the save, and loads all of trimtab meanwhile.
import "../../index.ts";
import "../../client/index.ts";
import "../../client/config/context.ts";
import "../../client/config/kubeconfig.ts";
import { connect } from "../../client/connect.ts";
import type { Operator } from "../../operator/define-operator.ts";
import { type RunningOperator, startObserved } from "../../operator/start.ts";
import { systemClock } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Logger } from "../../runtime/log.ts";
import { createLogger } from "../../runtime/logger.ts";
import { runEntry } from "../../toolchain/bundle/load-entry.ts";
import { framesOf } from "../../toolchain/inspector/frames.ts";
import { observerFor } from "../../toolchain/inspector/observe.ts";
import { placeholderImageFor } from "../../toolchain/manifests/deployment.ts";
import type { Answer, Load, Order, Start } from "../messages.ts";
import { planFor } from "../plan.ts";

const stopping: AbortController = new AbortController();
let operator: Operator | undefined;
let running: Promise<RunningOperator> | undefined;
let log: Logger = createLogger();

/** With a callback, a channel that has closed is no uncaught error. */
function answer(message: Answer, then: () => void = () => {}): void {
  process.send?.(message, then);
}

function fail(message: string): void {
  answer({ type: "failed", message }, () => process.exit(1));
}

async function load({ entry, code, watchNamespaces }: Load): Promise<void> {
  operator = await runEntry(entry, code);
  process.env.OPERATOR_IMAGE ??= operator.image ?? placeholderImageFor(operator);
  answer({ type: "loaded", plan: planFor(operator, watchNamespaces) });
}

async function start(loaded: Operator, order: Start): Promise<RunningOperator> {
  log = createLogger({ level: order.logLevel, format: order.logFormat });
  // KUBECONFIG names the operator's account, also for any client or program that its own code starts.
  const client = await connect({ userAgent: loaded.name, log });
  const webhooks = order.registrar && { address: "127.0.0.1:0", registerWith: await connect(order.registrar) };
  const options = { client, webhooks, log, namespaces: order.watchNamespaces, operatorNamespace: order.namespace };
  const observer = observerFor((report) => answer({ type: "report", report }), systemClock);
  const started = await startObserved(loaded, { ...options, signal: stopping.signal }, observer);
  answer({ type: "started" });
  return started;
}

async function stop(): Promise<void> {
  stopping.abort();
  await (await running?.catch(() => undefined))?.stop();
  // Reports that wait in the channel go first.
  await new Promise<void>((sent) => process.send?.({ type: "stopped" } satisfies Answer, () => sent()));
  process.exit(0);
}

async function obey(order: Order): Promise<void> {
  if (order.type === "load") await load(order);
  else if (order.type === "stop") await stop();
  else if (operator) {
    running = start(operator, order);
    await running;
  }
}

process.on("message", (order: Order) => {
  obey(order).catch((error: unknown) => stopping.signal.aborted || fail(messageOf(error)));
});
// If `trimtab dev` is killed, this still takes the webhooks out.
process.on("disconnect", () => void stop());
process.stderr.on("error", () => {});
process.on("uncaughtException", (error) => fail([messageOf(error), ...framesOf(error)].join("\n    ")));
process.on("unhandledRejection", (error) => log.error("a promise was rejected and nobody awaited it", { error }));
