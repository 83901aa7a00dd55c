import { systemClock as clock, type Logger, sleep } from "trimtab";
import { connect } from "trimtab/client";
import { Bell } from "../agent/bell.ts";
import { Hearing, TICK_MS } from "../agent/hearing.ts";
import { serveProbes } from "../agent/probes.ts";
import { variable } from "../api/environment.ts";
import { PEER_PORT, POSTGRES_PORT } from "../api/names.ts";
import { POOLER_FOLDER } from "../api/pooler.ts";
import { relayLog } from "../insight/pod-log.ts";
import { Pilot } from "./pilot.ts";
import { PoolerView } from "./pooler-view.ts";

/** Runs this pod's PgBouncer until the signal aborts, and then lets its transactions end. */
export async function runPooler(log: Logger, signal: AbortSignal): Promise<void> {
  const [cluster, namespace] = [variable("CLUSTER_NAME"), variable("POD_NAMESPACE")];
  let pilot: Pilot | undefined;
  serveProbes(() => pilot?.ready ?? false);

  const client = await connect({ userAgent: "trimtab-postgres-pooler", timeoutMs: 5000, log });
  const bell = new Bell(clock, signal);
  const view = new PoolerView({ client: client.with({ signal }), namespace, log }, cluster);
  await view.start(signal, bell.ring);

  const hearing = new Hearing({ port: PEER_PORT, onNews: bell.ring });
  const listen = async (): Promise<void> => {
    while (!signal.aborted) {
      const credentials = view.orders?.credentials;
      if (credentials) hearing.tick(view.members, { ca: credentials["ca.crt"], password: credentials.password });
      await sleep(clock, TICK_MS, signal).catch(() => {});
    }
  };
  const site = { folder: POOLER_FOLDER, listen: "*", port: POSTGRES_PORT };
  const pgbouncer = { command: ["/usr/sbin/pgbouncer"], site, clock, onLine: relayLog("pgbouncer", clock) } as const;
  pilot = new Pilot({ ...pgbouncer, hearing, orders: () => view.orders, bell, log });
  // The lines stay open to the end, so a primary that stops meanwhile waits for this pod's last transactions too.
  await Promise.all([listen(), pilot.run(signal)]);
}
