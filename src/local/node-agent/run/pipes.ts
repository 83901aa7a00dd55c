import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import type { Readable } from "node:stream";

export interface PipedProcess {
  readonly child: ChildProcess;
  /** The exit code as a shell gives it: 128 plus the number of a fatal signal. */
  readonly exited: Promise<number>;
  readonly stdin: Socket;
  readonly stdout: Socket;
  readonly stderr: Socket;
}

/** Holds three pipes as descriptors 3, 4 and 5, prints the holder's pid, and waits for its input to end. */
const PIPE_MAKER: string =
  "exec 9<&0; : | { exec 3<&0; : | { exec 4<&0; : | { exec 5<&0; read -r p _ </proc/self/stat; echo $p; read -r _ <&9; }; }; }";

/**
 * Spawns a process, as leader of a new process group, whose standard streams are real pipes. Node.js would give it
 * sockets, which cannot be opened again as /dev/stdout, and much that runs in containers does just that.
 * `extra` more descriptors, from 3 up, are in `child.stdio`.
 */
export async function spawnPiped(
  program: string,
  args: readonly string[],
  { env, extra = 0 }: { env: SpawnOptions["env"]; extra?: number },
): Promise<PipedProcess> {
  const maker = spawn("/bin/sh", ["-c", PIPE_MAKER], { stdio: ["pipe", "pipe", "inherit"] });
  await once(maker, "spawn");
  const holder = await firstLine(maker.stdout);
  const end = (fd: number, flags: "r" | "w"): number => openSync(`/proc/${holder}/fd/${fd}`, flags);
  const theirs = [end(3, "r"), end(4, "w"), end(5, "w")];
  // A pipe's only error is that the other end has gone, which the exit code reports.
  const ours = (fd: number, flags: "r" | "w"): Socket =>
    new Socket({ fd: end(fd, flags), readable: flags === "r", writable: flags === "w" }).on("error", () => {});
  const [stdin, stdout, stderr] = [ours(3, "w"), ours(4, "r"), ours(5, "r")];
  maker.stdin.destroy();
  try {
    const child = spawn(program, args, {
      env,
      detached: true,
      stdio: [...theirs, ...Array<"pipe">(extra).fill("pipe")],
    });
    const exited = new Promise<number>((resolve) => {
      child.once("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
    });
    await once(child, "spawn");
    return { child, exited, stdin, stdout, stderr };
  } catch (error) {
    for (const socket of [stdin, stdout, stderr]) socket.destroy();
    throw error;
  } finally {
    for (const fd of theirs) closeSync(fd);
  }
}

/** The short line by which a program says that it is ready. The stream is closed after it. */
export async function firstLine(stream: Readable): Promise<string> {
  for await (const chunk of stream) return String(chunk).trim();
  throw new Error("A program ended before it was ready");
}
