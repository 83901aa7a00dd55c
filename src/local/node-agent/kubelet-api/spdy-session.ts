import { Duplex } from "node:stream";
import { dataFrame, type Frame, FrameReader, pingFrame, replyFrame } from "./spdy-frames.ts";

export type OnStream = (stream: Duplex, headers: ReadonlyMap<string, string>) => void;

/** Serves the streams that a client opens on an upgraded connection. They are destroyed when the connection ends. */
export function serveSpdy(socket: Duplex, onStream: OnStream): void {
  const reader = new FrameReader();
  const streams = new Map<number, Duplex>();
  /** Without flow control, the only way to slow a sender is to stop reading the whole connection. */
  const full = new Set<number>();
  let hasReplied = false;

  function relieve(id: number): void {
    if (full.delete(id) && full.size === 0) socket.resume();
  }

  function open(id: number): Duplex {
    const stream = new Duplex({
      read: (): void => relieve(id),
      write: (data: Buffer, _encoding, done): void => void socket.write(dataFrame(id, data, false), () => done()),
      final: (done): void => void socket.write(dataFrame(id, Buffer.alloc(0), true), () => done()),
    });
    stream.on("error", (error) => socket.destroy(error));
    streams.set(id, stream);
    socket.write(replyFrame(id, !hasReplied));
    hasReplied = true;
    return stream.on("close", () => {
      streams.delete(id);
      relieve(id);
    });
  }

  function receive(frame: Frame): void {
    if (frame.type === "ping") return void socket.write(pingFrame(frame.id));
    if (frame.type === "open") onStream(open(frame.id), frame.headers);
    const stream = streams.get(frame.id);
    if (frame.type === "reset") return void stream?.destroy();
    if (frame.type === "data" && frame.data.length > 0 && stream?.push(frame.data) === false && !frame.last) {
      full.add(frame.id);
      socket.pause();
    }
    if (!frame.last) return;
    stream?.push(null);
    relieve(frame.id);
  }

  socket.on("data", (chunk: Buffer) => {
    try {
      for (const frame of reader.read(chunk)) receive(frame);
    } catch (error) {
      socket.destroy(error as Error);
    }
  });
  socket.on("end", () => socket.destroy());
  socket.on("close", () => {
    for (const stream of streams.values()) stream.destroy();
  });
}
