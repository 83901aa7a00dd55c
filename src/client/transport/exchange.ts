import type { IncomingHttpHeaders } from "node:http";

export type Headers = Readonly<Record<string, string | string[]>>;

/** One HTTP request. */
export interface Exchange {
  readonly method: string;
  readonly path: string;
  readonly headers: Headers;
  readonly body?: Buffer | undefined;
  /** The answer may be compressed. */
  readonly gzip?: boolean;
  /** Aborting it ends the request at any stage, the reading of the body included. */
  readonly signal: AbortSignal;
  /** Runs once a connection is at hand, in the same turn of the event loop as the send. What it throws is passed on. */
  readonly beforeSend?: () => void;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Throws a WireError if it is cut short. Leaving the loop early cancels the request. */
  readonly body: AsyncIterable<Buffer>;
}

/** How far a request came: no connection, turned away unread, or sent. */
export type Stage = "connecting" | "refused" | "sent";

export class WireError extends Error {
  readonly stage: Stage;

  constructor(message: string, stage: Stage, cause?: unknown) {
    super(message, { cause });
    this.stage = stage;
  }
}

export const CLOSED: string = "the client is closed";
