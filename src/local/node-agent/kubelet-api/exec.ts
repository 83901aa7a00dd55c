import { createInterface } from "node:readline";
import type { Duplex, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../../runtime/errors.ts";
import type { ContainerProcess, Execution } from "../run/container-process.ts";
import { serveSpdy } from "./spdy-session.ts";

export const EXEC_PROTOCOL: string = "v4.channel.k8s.io";

/** Runs the command of a `kubectl exec` once the client has opened a stream for each thing that it asked for. */
export function serveExec(socket: Duplex, process: ContainerProcess, query: URLSearchParams): void {
  const isOn = (flag: string): boolean => query.get(flag) === "1";
  const tty = isOn("tty");
  const wanted = {
    error: true,
    stdin: isOn("input"),
    stdout: isOn("output"),
    stderr: isOn("error") && !tty,
    resize: tty,
  };
  const streams = new Map<string, Duplex>();

  async function run(): Promise<object> {
    const execution = await process.exec(query.getAll("command"), { tty });
    if (socket.destroyed) execution.kill();
    socket.once("close", execution.kill);
    const [stdin, resize] = [streams.get("stdin"), streams.get("resize")];
    if (stdin) stdin.pipe(execution.stdin.once("close", () => stdin.resume()));
    // A terminal's input stays open, or the command would read an end of file that nobody typed.
    else if (!tty) execution.stdin.destroy();
    if (resize) followSize(resize, execution);
    const copy = async (output: Readable, stream: Duplex | undefined): Promise<void> =>
      stream ? pipeline(output, stream) : void output.resume();
    const [code] = await Promise.all([
      execution.exited,
      copy(execution.stdout, streams.get("stdout")),
      copy(execution.stderr, streams.get("stderr")),
    ]).finally(execution.kill);
    if (code === 0) return { status: "Success" };
    const details = { causes: [{ reason: "ExitCode", message: String(code) }] };
    return {
      status: "Failure",
      reason: "NonZeroExitCode",
      message: `command terminated with exit code ${code}`,
      details,
    };
  }

  serveSpdy(socket, (stream, headers) => {
    const type = headers.get("streamtype") ?? "";
    const missing = Object.entries(wanted).filter(([name, isWanted]) => isWanted && !streams.has(name));
    if (!missing.some(([name]) => name === type)) throw new Error(`Unexpected stream "${type}"`);
    streams.set(type, stream);
    if (missing.length > 1) return;
    void run()
      .catch((error: unknown) => ({ status: "Failure", reason: "InternalError", message: messageOf(error) }))
      .then((status) => streams.get("error")?.end(JSON.stringify(status), () => socket.end()));
  });
}

function followSize(sizes: Readable, execution: Execution): void {
  createInterface(sizes).on("line", (line) => {
    const size = (name: string): number => Number(new RegExp(`"${name}":\\s*(\\d+)`).exec(line)?.[1] ?? 0);
    execution.resize(size("Width"), size("Height"));
  });
}
