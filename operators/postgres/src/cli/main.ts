import { runProgram } from "./program.ts";

// A reader that has gone, such as `head` or a closed terminal, must not keep a command from tidying up.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") process.exitCode = 1;
  });
}

const interruption: AbortController = new AbortController();
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(name, () => interruption.abort(new Error("Interrupted.")));
}

const code: number = await runProgram(process.argv.slice(2), {
  out: (text: string): void => void process.stdout.write(text),
  err: (text: string): void => void process.stderr.write(text),
  signal: interruption.signal,
});
process.exitCode ||= code;
