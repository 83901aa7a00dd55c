import type { Credentials } from "./credentials.ts";

/** Where an API server is, and how to reach it. */
export interface Endpoint {
  /** Its path, if any, goes before that of every request. */
  readonly url: URL;
  /** The name that the server's certificate must carry, if not the URL's. */
  readonly serverName?: string | undefined;
  /** The server's certificate is not checked. */
  readonly insecure?: boolean;
  readonly proxy?: URL | undefined;
  readonly compression: boolean;
}

/** PEM text. */
export interface TlsFiles {
  readonly ca?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
}

/** All that it takes to talk to one cluster as one user. */
export interface Access {
  readonly endpoint: Endpoint;
  readonly credentials: Credentials;
  readonly namespace: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;
