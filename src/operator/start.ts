import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Cache } from "../cache/cache.ts";
import type { Client } from "../client/client.ts";
import type { Observer } from "../controller/observer.ts";
import { Runner } from "../controller/runner.ts";
import type { Environment } from "../controller/station.ts";
import { traceRequests } from "../controller/tracing.ts";
import { Elector } from "../election/elector.ts";
import { abortable } from "../runtime/abortable.ts";
import type { Check } from "../runtime/check.ts";
import { type Clock, systemClock } from "../runtime/clock.ts";
import { parseBindAddress } from "../runtime/listener.ts";
import type { Logger } from "../runtime/log.ts";
import { createLogger } from "../runtime/logger.ts";
import { Meters } from "../runtime/meters.ts";
import type { Term } from "../runtime/term.ts";
import { hasVersions } from "../schema/versions.ts";
import { migrate } from "../webhook/migration.ts";
import { propagationMsOf, Serving, type ServingOptions } from "../webhook/serve.ts";
import { SERVING_PROBE_PATH, type Site, servesWebhooks } from "../webhook/site.ts";
import { cachesFilled } from "./caches-filled.ts";
import type { Operator } from "./define-operator.ts";
import { type ElectionOptions, leaseFor } from "./election-options.ts";
import { checkOf, liveness, readiness } from "./health.ts";
import { Leadership } from "./leadership.ts";
import { meterElection, meterProcess, meterWatches, metricsPage, requestCounter } from "./operator-meters.ts";
import { type Routes, servePages } from "./pages.ts";
import { followScope, type Scope, shardOf } from "./scope.ts";

export interface StartOptions extends Scope {
  readonly client: Client;
  /** What `ctx.operatorNamespace` gives. The client's namespace unless given. */
  readonly operatorNamespace?: string | undefined;
  /** With this, even empty, it reconciles only while it holds a Lease. */
  readonly leaderElection?: ElectionOptions | undefined;
  /** Where `/metrics` is served, as `:8080`. Nowhere unless given. */
  readonly metricsAddress?: string | undefined;
  /** Where `/healthz` and `/readyz` are served. Nowhere unless given. */
  readonly healthAddress?: string | undefined;
  /** How its webhooks and conversions are served. Not at all unless given. */
  readonly webhooks?: ServingOptions | undefined;
  readonly log?: Logger | undefined;
  readonly clock?: Clock | undefined;
  /** Gives up on starting. It has no effect once the operator runs. */
  readonly signal?: AbortSignal | undefined;
}

export interface RunningOperator {
  /** The ports that it listens on. */
  readonly ports: Readonly<Record<"metrics" | "health" | "webhooks", number | undefined>>;
  /**
   * Lets the passes that run finish, for up to 10 seconds, releases the lease and ends every watch.
   * It leaves the client open.
   */
  stop(): Promise<void>;
}

/** Runs an operator in this process. Resolves once its caches are filled, whether it then leads or stands by. */
export function startOperator(operator: Operator, options: StartOptions): Promise<RunningOperator> {
  return startObserved(operator, options, undefined);
}

/** `startOperator` for this project's own tools, which can be told of every pass. */
export async function startObserved(
  operator: Operator,
  options: StartOptions,
  observer: Observer | undefined,
): Promise<RunningOperator> {
  const undo: (() => unknown)[] = [];
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopped ??= undo.reduceRight<Promise<void>>(
      (done, step) => done.then(async () => void (await step())),
      Promise.resolve(),
    );
    return stopped;
  };
  try {
    return { ports: await assemble(operator, options, observer, (step) => undo.push(step)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Starts each part, and says how to stop it. They stop in the reverse order. */
async function assemble(
  operator: Operator,
  options: StartOptions,
  observer: Observer | undefined,
  onStop: (step: () => unknown) => void,
): Promise<RunningOperator["ports"]> {
  const { clock = systemClock, log = createLogger(), signal = new AbortController().signal } = options;
  const { name, group } = operator;
  const meters = new Meters();
  const countRequests = requestCounter(meters);
  const client = options.client.with({ fieldManager: name, onRequest: countRequests(options.client) });
  const operatorNamespace = options.operatorNamespace ?? client.namespace;
  const instance = process.env.POD_NAME ?? hostname();
  const cache = new Cache(client.with({ onRequest: traceRequests() }), { manager: name, log, clock });
  const environment: Environment = {
    operator,
    operatorNamespace,
    shard: shardOf(options),
    cache,
    log,
    clock,
    countRequests,
    observer,
  };
  const runners = operator.controllers.map((controller) => new Runner(controller, environment, meters));
  meterProcess(meters);
  meterWatches(meters, cache);

  const site = siteOf(operatorNamespace, options);
  const serving =
    options.webhooks && servesWebhooks(operator)
      ? new Serving(operator, site, options.webhooks, { client, meters, log })
      : undefined;
  const servingChecks = (): Check[] => (serving ? [serving.check] : []);

  let barredChecks = (): Check[] => [];
  let state: "starting" | "running" | "stopping" = "starting";
  const checkers: (() => Check[])[] = [
    () => [{ name: `operator ${name}`, state, ready: state === "running" }],
    () => cache.mirrors.map(checkOf),
    servingChecks,
  ];
  const checks = (): Check[] => checkers.flatMap((checker) => checker());
  const serve = async (text: string | undefined, routes: Routes): Promise<number | undefined> => {
    const address = parseBindAddress(text ?? "0");
    const listener = address && (await servePages(routes, address));
    onStop(() => listener?.close());
    return listener?.port;
  };
  const probes: Routes = new Map([
    ["/healthz", () => liveness(checks(), clock.monotonic())],
    ["/readyz", () => readiness(checks())],
    ...(serving ? [[SERVING_PROBE_PATH, () => readiness([...servingChecks(), ...barredChecks()])] as const] : []),
  ]);
  const ports = {
    health: await serve(options.healthAddress, probes),
    metrics: await serve(options.metricsAddress, new Map([["/metrics", () => metricsPage(meters)]])),
    webhooks: undefined as number | undefined,
  };
  // First up and last down: a list may need our conversion, and the last writes our admission.
  onStop(() => serving?.stop());
  ports.webhooks = await serving?.start(signal);

  let markFilled = (): void => {};
  const filled = new Promise<void>((resolve) => {
    markFilled = resolve;
  });
  const leadership = new Leadership({
    client,
    cache,
    runners,
    filled,
    duty(leader: Client, ending: AbortSignal): Promise<unknown> {
      const given = {
        client: leader,
        site,
        propagationMs: propagationMsOf(options.webhooks),
        signal: ending,
        log,
        clock,
      };
      return Promise.all(operator.kinds.filter(hasVersions).map((kind) => migrate(kind, given)));
    },
    reporter: `${group}/${name}`,
    instance,
    log,
    clock,
  });
  let watching = false;
  const onLead = (term: Term): void => leadership.lead(term, watching);
  const lease = options.leaderElection && leaseFor(name, operatorNamespace, options, options.leaderElection);
  // On a connection of its own, a renewal never waits behind the work that it guards.
  const leaseClient = lease && client.withOwnConnection();
  const elector =
    lease &&
    leaseClient &&
    new Elector(leaseClient, { ...lease, identity: `${instance}_${randomUUID()}`, log, clock, onLead });
  let unfollow = (): void => {};
  onStop(async () => {
    state = "stopping";
    await leadership.stop();
    await elector?.stop();
    await leaseClient?.close();
    unfollow();
    for (const { watches } of runners) watches.close();
    await cache.drained();
  });

  if (lease && elector) {
    meterElection(meters, lease.name, elector);
    checkers.push(() => [elector.check]);
    barredChecks = (): Check[] => (elector.barred ? [elector.check] : []);
    // Before the watches, so that one who leads from the start has nothing to catch up on.
    await abortable(elector.start(), signal);
  } else onLead({ signal: new AbortController().signal, assertValid: (): void => {} });
  watching = true;
  unfollow = followScope(cache, options, (namespaces) => {
    for (const { watches } of runners) watches.follow(namespaces);
  });
  await cachesFilled(cache, clock, signal);
  state = "running";
  markFilled();
  log.info("started", { operator: name, namespaces: options.namespaces, ...ports });
  return ports;
}

function siteOf(namespace: string, { namespaces, namespaceSelector, selector }: Scope): Site {
  return { namespace, watchNamespaces: namespaces, watchNamespaceSelector: namespaceSelector, watchSelector: selector };
}
