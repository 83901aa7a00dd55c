import { Credentials } from "../../client/config/credentials.ts";
import { locateAccess } from "../../client/config/locate.ts";
import { Transport } from "../../client/transport/transport.ts";
import { systemClock as clock } from "../../runtime/clock.ts";
import { silentLogger as log } from "../../runtime/log.ts";

/** The two ways to the real server. */
export interface Upstream {
  /** With the kubeconfig's credentials. */
  readonly asUser: Transport;
  /** With none, for a request that brings its own: a client certificate would override its token. */
  readonly asCaller: Transport;
  readonly namespace: string;
}

export async function openUpstream(kubeconfig: string): Promise<Upstream> {
  const access = await locateAccess({ kubeconfig }, { env: process.env, clock, log });
  const asUser = new Transport(access, clock);
  const { tls } = await access.credentials.load(asUser.closed);
  const credentials = new Credentials({ origin: kubeconfig, ca: tls.ca }, clock, log);
  return { asUser, asCaller: new Transport({ ...access, credentials }, clock), namespace: access.namespace };
}
