import type { Client } from "../client/client.ts";
import type { WebhookClientConfig } from "../kinds/index.ts";
import { abortable } from "../runtime/abortable.ts";
import type { Check } from "../runtime/check.ts";
import { type Clock, systemClock } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { type BindAddress, parseBindAddress } from "../runtime/listener.ts";
import type { Logger } from "../runtime/log.ts";
import type { Meters } from "../runtime/meters.ts";
import { type Duration, durationMs } from "../schema/duration.ts";
import { hasVersions } from "../schema/versions.ts";
import { admissionRoute, type ReviewOptions } from "./admission.ts";
import { bundleHoldersOf } from "./certificates/bundles.ts";
import { mountedFiles } from "./certificates/files.ts";
import { Keeper } from "./certificates/keeper.ts";
import { expiryOf, type Identity } from "./certificates/keyring.ts";
import { type CertificateSource, Refresher } from "./certificates/source.ts";
import { conversionRoute } from "./conversion.ts";
import { LoopbackRegistration } from "./loopback.ts";
import { webhookMeters } from "./meters.ts";
import type { Route } from "./route.ts";
import { WebhookServer } from "./server.ts";
import { accountOf, CONVERSION_PATH, type Host, pathOf, type Site, serviceHostOf, serviceOf } from "./site.ts";

export interface ServingOptions {
  /** Where to listen, as `:9443`. */
  readonly address: string;
  /** A folder with `tls.crt` and `tls.key`. Without it, the operator issues its own certificates. */
  readonly certDir?: string | undefined;
  /**
   * For an API server on this machine: a client that may register the webhooks at this process's port on 127.0.0.1.
   * They are taken away again when the operator stops.
   */
  readonly registerWith?: Client | undefined;
  /** How long a change may take to reach every API server and node. 10 seconds unless given. */
  readonly propagation?: Duration | undefined;
  /** The time by which certificates are issued. It is not the controllers' clock, since the API server must agree. */
  readonly clock?: Clock | undefined;
}

interface Surroundings {
  readonly client: Client;
  readonly meters: Meters;
  readonly log: Logger;
}

const LOOPBACK: string = "127.0.0.1";

export function propagationMsOf(options: ServingOptions | undefined): number {
  return durationMs(options?.propagation ?? "10s");
}

/** An operator's webhooks: the server, its certificate, and what makes the API server trust it. */
export class Serving {
  #port: number | undefined;
  readonly #address: BindAddress;
  readonly #server: WebhookServer;
  readonly #refresher: Refresher;
  readonly #loopback: LoopbackRegistration | undefined;
  readonly #stop: AbortController = new AbortController();
  readonly #options: ServingOptions;
  readonly #log: Logger;
  #presented: { readonly cert: string; readonly expires: number } | undefined;

  constructor(host: Host, site: Site, options: ServingOptions, { client, meters, log }: Surroundings) {
    const { clock = systemClock, certDir, registerWith } = options;
    const address = parseBindAddress(options.address);
    if (!address) throw new RangeError("Webhooks need an address to listen on, such as :9443");
    if (certDir && registerWith) throw new TypeError("Webhooks on loopback take no folder of certificates");
    this.#address = address;
    this.#options = options;
    this.#log = log;
    const onThrow = (): void => measures.handlerThrew();
    const routes = routesFor(host, { client, account: accountOf(host, site), log, clock, onThrow });
    const measures = webhookMeters(meters, clock, [...routes.keys()]);
    meters.sample("trimtab_webhook_certificate_expiry_seconds", "When the serving certificate ends.", [], () =>
      this.#presented ? [[{}, this.#presented.expires / 1000]] : [],
    );
    this.#loopback = registerWith && new LoopbackRegistration(registerWith, host, site, routes);
    this.#server = new WebhookServer({ routes, meters: measures, log, clock });

    const present = (identity: Identity): void => this.#present(identity);
    const secret = serviceOf(host, site);
    const propagationMs = propagationMsOf(options);
    const callsUs = ({ service, url }: WebhookClientConfig): boolean =>
      service
        ? service.namespace === secret.namespace && service.name === secret.name
        : !!url?.startsWith(`${this.#origin}/`);
    const source: CertificateSource = certDir
      ? mountedFiles(certDir, propagationMs, present)
      : new Keeper({
          client: client.with({ signal: this.#stop.signal }),
          secret,
          hosts: [serviceHostOf(host, site), LOOPBACK],
          holders: bundleHoldersOf(host, site),
          callsUs,
          propagationMs,
          present,
          log,
          clock,
        });
    this.#refresher = new Refresher(source, { log, clock, onRead: measures.certificateRead });
  }

  get check(): Check {
    const { clock = systemClock } = this.#options;
    const valid = this.#presented && (this.#presented.expires > clock.now() ? "serving" : "certificate expired");
    const state = this.#stop.signal.aborted ? "stopping" : (valid ?? "no certificate yet");
    const ready = state === "serving";
    // While the certificate is good, a refresh that fails is no reason to restart.
    return { name: "webhooks", state, ready, outage: ready ? undefined : this.#refresher.outage };
  }

  get #origin(): string {
    return `https://${LOOPBACK}:${this.#port}`;
  }

  /** Resolves once reviews are answered. It needs no cache and no lease. Gives the port. */
  async start(signal: AbortSignal): Promise<number> {
    this.#port = await this.#server.listen(this.#address);
    await this.#loopback?.register(this.#origin);
    await abortable(this.#refresher.start(this.#stop.signal), signal);
    await this.#loopback?.inForce(signal);
    return this.#port;
  }

  async stop(): Promise<void> {
    const behindService = this.check.ready && !this.#loopback;
    this.#stop.abort(new Error("The operator is stopping"));
    await this.#refresher.stopped();
    await this.#loopback?.unregister().catch((error: unknown) => {
      this.#log.warn("cannot take the webhooks out of the cluster", { cause: messageOf(error) });
    });
    // Nodes learn that a pod is going only after it does.
    await this.#server.close(behindService ? propagationMsOf(this.#options) / 2 : 0);
  }

  #present(identity: Identity): void {
    if (identity.cert === this.#presented?.cert) return;
    const expires = expiryOf(identity);
    this.#server.present(identity);
    this.#presented = { cert: identity.cert, expires };
    this.#log.info("serving webhooks with a new certificate", { expires: new Date(expires).toISOString() });
  }
}

function routesFor({ webhooks, kinds }: Host, options: ReviewOptions): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const webhook of webhooks) {
    if (webhook.default) routes.set(pathOf("mutate", webhook), admissionRoute("mutate", webhook, options));
    if (webhook.validate || webhook.validateDelete) {
      routes.set(pathOf("validate", webhook), admissionRoute("validate", webhook, options));
    }
  }
  const versioned = kinds.filter(hasVersions);
  if (versioned.length > 0) routes.set(CONVERSION_PATH, conversionRoute(versioned, options));
  return routes;
}
