import { type Clock, systemClock } from "../runtime/clock.ts";
import { type Logger, silentLogger } from "../runtime/log.ts";
import { Client } from "./client.ts";
import { type ConfigChoice, locateAccess } from "./config/locate.ts";
import type { PingPolicy } from "./transport/http2.ts";
import { Transport } from "./transport/transport.ts";

export interface ConnectOptions extends ConfigChoice {
  /** `trimtab` unless given. */
  readonly userAgent?: string | undefined;
  /** Who owns the fields that this client writes: `trimtab` unless given. */
  readonly fieldManager?: string | undefined;
  /** The time that a call may take, retries included: 60 seconds unless given. Watches have no limit. */
  readonly timeoutMs?: number | undefined;
  /** When a silent HTTP/2 connection is pinged, and how long it has to answer: 30 and 15 seconds unless given. */
  readonly ping?: PingPolicy | undefined;
  /** Gets the API server's warnings, once each. */
  readonly log?: Logger | undefined;
  readonly clock?: Clock | undefined;
}

/**
 * A client of the cluster that `options` names, else of the first there is of: the files in $KUBECONFIG, the pod's
 * service account, and ~/.kube/config. Throws `ConfigError` if that cannot be used. The server is first contacted by
 * the first call.
 *
 * @example
 * const client = await connect();
 * const { items } = await client.list(Pod, { namespace: "prod", selector: { app: "shop" } });
 */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const { userAgent = "trimtab", fieldManager = "trimtab", timeoutMs = 60_000 } = options;
  const { clock = systemClock, log = silentLogger } = options;
  if (!(timeoutMs > 0)) throw new RangeError(`timeoutMs must be above 0, not ${timeoutMs}`);
  const access = await locateAccess(options, { env: process.env, clock, log });
  const transport = new Transport(access, clock, options.ping);
  await access.credentials.load(transport.closed);
  return new Client(
    { transport, clock, log, userAgent, timeoutMs, warned: new Set(), signals: [], beforeWrite: [], onRequest: [] },
    { namespace: access.namespace, fieldManager },
  );
}
