import { type ClientHttp2Session, type ClientHttp2Stream, connect, type OutgoingHttpHeaders } from "node:http2";
import { PassThrough } from "node:stream";

/** Gives a function that names the objects which this process has handed HTTP/2 a write for, and has no answer on. */
export function watchOpenWrites(): () => string[] {
  const open = new Map<ClientHttp2Stream, string>();
  // The class of a session is not exported, so one is made that leads nowhere.
  const sample = connect("http://localhost", { createConnection: () => new PassThrough() });
  const sessions: ClientHttp2Session = Object.getPrototypeOf(sample.on("error", () => {}));
  sample.destroy();
  const { request } = sessions;
  sessions.request = function (
    this: ClientHttp2Session,
    headers?: OutgoingHttpHeaders,
    options?: object,
  ): ClientHttp2Stream {
    const stream = request.call(this, headers, options);
    const name = /\/(?:items|configmaps)\/([^/?]+)/.exec(String(headers?.[":path"]))?.[1];
    if (name && headers?.[":method"] !== "GET") open.set(stream, name);
    return stream.once("close", () => open.delete(stream));
  };
  return (): string[] => [...open.values()];
}
