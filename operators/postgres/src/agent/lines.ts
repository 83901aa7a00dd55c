import type { TLSSocket } from "node:tls";

export const LONGEST_LINE: number = 64 * 1024;

/** Anything wrong ends the connection, which to the protocol is silence. */
export function readLines(socket: TLSSocket, onLine: (line: string) => void): void {
  let rest = "";
  socket.setNoDelay(true).setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk: string) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    try {
      for (const line of lines) onLine(line);
      if (rest.length > LONGEST_LINE) socket.destroy();
    } catch {
      socket.destroy();
    }
  });
}
