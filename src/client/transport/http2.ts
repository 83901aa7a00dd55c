import { once } from "node:events";
import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from "node:http2";
import type { Socket } from "node:net";
import type { Clock } from "../../runtime/clock.ts";
import { messageOf } from "../../runtime/errors.ts";
import { type Exchange, type Reply, WireError } from "./exchange.ts";

/** A connection in use is pinged once it has been silent for `afterMs`, and dropped if it stays so for `timeoutMs`. */
export interface PingPolicy {
  readonly afterMs: number;
  readonly timeoutMs: number;
}

/** The defaults, 64 KiB each, would make every large answer wait for round trips. */
const STREAM_WINDOW_BYTES: number = 4 * 2 ** 20;
const CONNECTION_WINDOW_BYTES: number = 2 ** 30;
/** Node refuses streams once this many megabytes wait to be sent: room for hundreds of the largest objects. */
const SESSION_MEMORY_MB: number = 1024;
const LAST_STREAM_ID: number = 2 ** 31 - 3;
/** A request given up after this long, with no byte from the server meanwhile, makes its connection suspect. */
const SUSPICIOUS_SILENCE_MS: number = 500;

const RESET_CHECK_MS: number = 500;

/** One HTTP/2 connection. While it has no requests it has no timer, and does not keep the process alive. */
export class Http2Connection {
  readonly #session: ClientHttp2Session;
  readonly #socket: Socket;
  readonly #clock: Clock;
  readonly #ping: PingPolicy;
  #streams: number = 0;
  #streamLimit: number = 0;
  #idleSince: number;
  #retired: boolean = false;
  #lastAcceptedStream: number = Number.POSITIVE_INFINITY;
  #failure: Error | undefined;
  #cancelCheck: (() => void) | undefined;
  #unanswered: number = 0;
  #cancelResetCheck: (() => void) | undefined;

  /** Resolves once the server has said how many streams it takes. */
  static async open(socket: Socket, url: URL, clock: Clock, ping: PingPolicy): Promise<Http2Connection> {
    const session = connect(url.origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEMORY_MB,
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
    });
    const connection = new Http2Connection(session, socket, clock, ping);
    connection.#unanswered++;
    connection.#checkForReset();
    await Promise.race([once(session, "remoteSettings"), once(session, "close")]).finally(() => {
      connection.#unanswered--;
      connection.#stopResetCheck();
    });
    if (session.destroyed) throw new Error("the server closed the connection");
    session.setLocalWindowSize(CONNECTION_WINDOW_BYTES);
    session.unref();
    return connection;
  }

  private constructor(session: ClientHttp2Session, socket: Socket, clock: Clock, ping: PingPolicy) {
    this.#session = session;
    this.#socket = socket;
    this.#clock = clock;
    this.#ping = ping;
    this.#idleSince = clock.monotonic();
    session.on("remoteSettings", ({ maxConcurrentStreams = 100 }) => {
      this.#streamLimit = Math.max(1, maxConcurrentStreams);
    });
    session.on("goaway", (_code: number, lastStream: number) => {
      this.#lastAcceptedStream = lastStream;
      this.#retired = true;
    });
    session.on("error", (error: Error) => {
      this.#failure ??= error;
    });
    session.once("close", () => socket.destroy());
  }

  /** Whether it can take further requests. One left idle for long cannot: nothing was checking that it still works. */
  get usable(): boolean {
    if (this.#retired || this.#session.closed || this.#session.destroyed || this.#socket.destroyed) return false;
    return this.#streams > 0 || this.#clock.monotonic() - this.#idleSince < this.#ping.afterMs;
  }

  get hasRoom(): boolean {
    return this.#streams < this.#streamLimit;
  }

  /** Takes no further requests, and closes after the last that it has. */
  retire(): void {
    this.#retired = true;
    if (this.#streams === 0) this.#socket.destroy();
  }

  exchange({ method, path, headers, body, signal, beforeSend }: Exchange): Promise<Reply> {
    return new Promise<Reply>((resolve, reject) => {
      signal.throwIfAborted();
      beforeSend?.();
      const stream = this.#request({ ...headers, ":method": method, ":path": path }, body);
      const sentAt = this.#clock.monotonic();
      const heard = this.#socket.bytesRead;
      let answered = false;
      let failure: Error | undefined;
      this.#unanswered++;
      this.#checkForReset();
      const abort = (): void => {
        const silent = !answered && this.#socket.bytesRead === heard;
        if (silent && this.#clock.monotonic() - sentAt >= SUSPICIOUS_SILENCE_MS) this.#retired = true;
        cancel(stream);
      };
      signal.addEventListener("abort", abort);
      stream.on("error", (error: Error) => {
        failure = error;
      });
      stream.once("response", (replyHeaders) => {
        answered = true;
        this.#unanswered--;
        resolve({ status: replyHeaders[":status"] ?? 0, headers: replyHeaders, body: this.#read(stream) });
      });
      stream.once("close", () => {
        signal.removeEventListener("abort", abort);
        if (!answered) this.#unanswered--;
        this.#release();
        if (!answered) reject(this.#lost(stream, failure));
      });
    });
  }

  #request(headers: Record<string, string | string[]>, body: Buffer | undefined): ClientHttp2Stream {
    if (body) headers["content-length"] = String(body.length);
    const stream = this.#session.request(headers, { endStream: !body });
    if (body) stream.end(body);
    if ((stream.id ?? 0) >= LAST_STREAM_ID) this.#retired = true;
    if (this.#streams++ === 0) {
      this.#session.ref();
      this.#checkHealth();
    }
    return stream;
  }

  #release(): void {
    if (--this.#streams > 0) return;
    this.#cancelCheck?.();
    this.#stopResetCheck();
    this.#idleSince = this.#clock.monotonic();
    if (this.#retired) this.#socket.destroy();
    else this.#session.unref();
  }

  async *#read(stream: ClientHttp2Stream): AsyncIterable<Buffer> {
    try {
      yield* stream.iterator({ destroyOnReturn: false });
    } catch (error) {
      throw this.#lost(stream, error);
    } finally {
      if (!stream.readableEnded) cancel(stream);
    }
    // Node ends a stream that was cancelled, or whose socket closed, as if it were complete.
    if (stream.rstCode) throw this.#lost(stream, undefined);
  }

  #lost(stream: ClientHttp2Stream, error: unknown): WireError {
    const unread = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM || (stream.id ?? 0) > this.#lastAcceptedStream;
    if (unread) return new WireError("the server turned the request away unread", "refused", error);
    const cause = this.#failure ?? this.#socket.errored ?? error;
    return new WireError(`the connection was lost${cause ? ` (${messageOf(cause)})` : ""}`, "sent", cause);
  }

  /**
   * When a write is the first to meet a TCP reset, Node's HTTP/2 drops the error and can stop reading for good, with
   * no event at all. The kernel still knows, so it is asked for as long as a request goes unanswered.
   */
  #checkForReset(): void {
    this.#cancelResetCheck ??= this.#clock.after(RESET_CHECK_MS, () => {
      this.#cancelResetCheck = undefined;
      if (hasLostPeer(this.#socket)) this.#socket.destroy(new Error("the connection was reset"));
      else if (this.#unanswered > 0) this.#checkForReset();
    });
  }

  #stopResetCheck(): void {
    this.#cancelResetCheck?.();
    this.#cancelResetCheck = undefined;
  }

  #checkHealth(): void {
    const { afterMs, timeoutMs } = this.#ping;
    this.#afterSilence(afterMs, () => {
      if (this.#session.destroyed) return;
      this.#session.ping(() => {});
      this.#afterSilence(timeoutMs, () => {
        this.#socket.destroy(new Error(`the server did not answer a ping within ${timeoutMs / 1000} s`));
      });
    });
  }

  /** Runs `silent` if nothing arrives for `ms`, and otherwise starts the health check over. */
  #afterSilence(ms: number, silent: () => void): void {
    const heard = this.#socket.bytesRead;
    this.#cancelCheck = this.#clock.after(ms, () => {
      // After a pause of this process, timers run before the bytes that came meanwhile are read.
      const turn = setImmediate(() => (this.#socket.bytesRead === heard ? silent() : this.#checkHealth()));
      this.#cancelCheck = (): void => clearImmediate(turn);
    });
  }
}

/** `remoteAddress` would do, if it did not remember its first answer. Without the handle, pings find out later. */
function hasLostPeer(socket: Socket): boolean {
  const handle = (socket as { _handle?: { getpeername?(address: object): number } | null })._handle;
  return Boolean(handle?.getpeername?.({}));
}

function cancel(stream: ClientHttp2Stream): void {
  stream.close(constants.NGHTTP2_CANCEL);
  stream.destroy();
}
