import { readFile } from "node:fs/promises";
import { createSecureContext } from "node:tls";
import type { Clock } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Logger } from "../../runtime/log.ts";
import { ConfigError } from "../errors.ts";
import { decodeText } from "../text.ts";
import type { Headers } from "../transport/exchange.ts";
import type { TlsFiles } from "./access.ts";

/** Text given in place, or a file that may be replaced while the client runs. */
export type Material = string | { readonly file: string };

/** What a credential plugin gives. */
export interface Issued {
  readonly token?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  /** Wall time, in milliseconds. */
  readonly expiresAt?: number | undefined;
}

export interface CredentialSources {
  /** Names them in messages. */
  readonly origin: string;
  readonly ca?: Material | undefined;
  readonly cert?: Material | undefined;
  readonly key?: Material | undefined;
  readonly token?: Material | undefined;
  readonly plugin?: ((ca: string | undefined, signal: AbortSignal) => Promise<Issued>) | undefined;
  readonly headers?: Headers;
}

/** What a request proves itself with, and whom it trusts. */
export interface Identity {
  readonly headers: Headers;
  readonly tls: TlsFiles;
}

const REREAD_FILES_MS: number = 50_000;
/** A plugin's credential is renewed this long before it expires, or after four fifths of its life if that is later. */
const RENEW_EARLY_MS: number = 10_000;

/** Keeps an identity current: reads rotated files again, and runs the plugin when its credential expires. */
export class Credentials {
  readonly #sources: CredentialSources;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #hasFiles: boolean;
  #identity: Identity | undefined;
  #loading: Promise<Identity> | undefined;
  #issued: Issued = {};
  #rereadAt: number = Number.NEGATIVE_INFINITY;
  #reissueAt: number = Number.NEGATIVE_INFINITY;

  constructor(sources: CredentialSources, clock: Clock, log: Logger) {
    this.#sources = sources;
    this.#clock = clock;
    this.#log = log;
    this.#hasFiles = [sources.ca, sources.cert, sources.key, sources.token].some((each) => typeof each === "object");
  }

  get renewable(): boolean {
    return this.#hasFiles || this.#sources.plugin !== undefined;
  }

  /** The identity, unless it is time to `load` it. */
  cached(): Identity | undefined {
    const due = (this.#hasFiles && this.#clock.monotonic() >= this.#rereadAt) || this.#pluginIsDue();
    return due ? undefined : this.#identity;
  }

  /** Calls made meanwhile share one load, so a plugin never runs twice at once. */
  load(signal: AbortSignal): Promise<Identity> {
    this.#loading ??= this.#load(signal).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** The server did not accept `identity`, so the next request gets a new one if there can be one. */
  refused(identity: Identity): void {
    if (identity === this.#identity) this.#rereadAt = this.#reissueAt = Number.NEGATIVE_INFINITY;
  }

  #pluginIsDue(): boolean {
    return this.#sources.plugin !== undefined && this.#clock.now() >= this.#reissueAt;
  }

  async #load(signal: AbortSignal): Promise<Identity> {
    const { plugin, origin } = this.#sources;
    if (plugin && this.#pluginIsDue()) {
      this.#issued = await plugin(await read(this.#sources.ca, "certificate authority", origin), signal);
      const { expiresAt = Number.POSITIVE_INFINITY } = this.#issued;
      this.#reissueAt = expiresAt - Math.min(RENEW_EARLY_MS, Math.max(0, expiresAt - this.#clock.now()) / 5);
      this.#identity = undefined;
    }
    try {
      this.#identity = await identityFrom(this.#sources, this.#issued);
    } catch (error) {
      // A file that is being replaced can be missing, empty, or ahead of its partner.
      if (!this.#identity) throw error;
      this.#log.warn("cannot read the credentials again, so the last ones stay in use", { error });
    }
    this.#rereadAt = this.#clock.monotonic() + REREAD_FILES_MS;
    return this.#identity;
  }
}

async function identityFrom(sources: CredentialSources, issued: Issued): Promise<Identity> {
  const { origin } = sources;
  const token = (issued.token ?? (await read(sources.token, "token", origin)))?.trim();
  const ca = await read(sources.ca, "certificate authority", origin);
  const cert = issued.cert ?? (await read(sources.cert, "client certificate", origin));
  const key = issued.key ?? (await read(sources.key, "client key", origin));
  if (token !== undefined && !/^[ -~]+$/.test(token)) {
    throw new ConfigError(`${origin}: the token is empty, or holds a line break or a character outside ASCII`);
  }
  if (ca !== undefined && !/-----BEGIN [A-Z0-9 ]*CERTIFICATE-----/.test(ca)) {
    throw new ConfigError(`${origin}: the certificate authority holds no PEM certificate`);
  }
  try {
    if (cert !== undefined) createSecureContext({ cert, key });
  } catch (error) {
    throw new ConfigError(
      `${origin}: the client certificate and key are not a matching PEM pair (${messageOf(error)})`,
    );
  }
  return {
    headers: { ...sources.headers, ...(token && { authorization: `Bearer ${token}` }) },
    tls: { ca, cert, key },
  };
}

async function read(material: Material | undefined, role: string, origin: string): Promise<string | undefined> {
  if (typeof material !== "object") return material;
  // A key or token pasted where its path belongs must not reach the message.
  const path = material.file.length > 300 || material.file.includes("-----") ? "the path given" : material.file;
  const bytes = await readFile(material.file).catch((error: NodeJS.ErrnoException) => {
    throw new ConfigError(`${origin}: cannot read the ${role} from ${path} (${error.code})`);
  });
  if (bytes.length === 0) throw new ConfigError(`${origin}: the ${role} in ${path} is empty`);
  return decodeText(bytes);
}
