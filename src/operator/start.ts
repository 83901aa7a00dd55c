import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { Cache } from "../cache/cache.ts";
import type { Client } from "../client/client.ts";
import { EventRecorder } from "../controller/events.ts";
import type { Environment } from "../controller/pass.ts";
import { Runner } from "../controller/runner.ts";
import { type Clock, systemClock } from "../runtime/clock.ts";
import type { Logger } from "../runtime/log.ts";
import { createLogger } from "../runtime/logger.ts";
import { cachesFilled } from "./caches-filled.ts";
import type { Operator } from "./define-operator.ts";

export interface StartOptions {
  readonly client: Client;
  /** The namespaces to watch. All of them unless given. */
  readonly namespaces?: readonly string[] | undefined;
  /** What `ctx.operatorNamespace` gives. The client's namespace unless given. */
  readonly operatorNamespace?: string | undefined;
  readonly log?: Logger | undefined;
  readonly clock?: Clock | undefined;
  /** Gives up on starting. It has no effect once the operator runs. */
  readonly signal?: AbortSignal | undefined;
}

export interface RunningOperator {
  /** Lets the passes that run finish, for up to 10 seconds, and ends every watch. It leaves the client open. */
  stop(): Promise<void>;
}

const DRAIN_MS: number = 10_000;

/** Runs an operator in this process. Resolves once its caches are filled and it has begun to reconcile. */
export async function startOperator(operator: Operator, options: StartOptions): Promise<RunningOperator> {
  const { clock = systemClock, log = createLogger(), namespaces } = options;
  const life = new AbortController();
  setMaxListeners(0, life.signal);
  const client = options.client.with({ signal: life.signal, fieldManager: operator.name });
  const cache = new Cache(options.client, { manager: operator.name, log, clock });
  const instance = process.env.POD_NAME ?? hostname();
  const events = new EventRecorder(client, { reporter: `${operator.group}/${operator.name}`, instance, log, clock });
  const operatorNamespace = options.operatorNamespace ?? client.namespace;
  const environment: Environment = { operator, operatorNamespace, client, cache, events, log, clock };
  const runners = operator.controllers.map((controller) => new Runner(controller, environment, life.signal));

  let stopped: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    const end = (): void => life.abort(new Error("The operator has stopped"));
    const cancelDeadline = clock.after(DRAIN_MS, end);
    await Promise.all(runners.map((runner) => runner.drain()));
    await events.close();
    cancelDeadline();
    end();
    for (const { watches } of runners) watches.close();
    await cache.drained();
  };

  for (const { watches } of runners) watches.follow(namespaces);
  try {
    await cachesFilled(cache, clock, options.signal ?? life.signal);
  } catch (error) {
    await stop();
    throw error;
  }
  for (const runner of runners) runner.start();
  log.info("started", { operator: operator.name, namespaces: namespaces ?? "*" });
  return {
    stop(): Promise<void> {
      stopped ??= stop();
      return stopped;
    },
  };
}
