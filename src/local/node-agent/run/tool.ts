import { execFile } from "node:child_process";
import { basename } from "node:path";

/** Runs a system program to its end and returns its output. A failure carries the program's own complaint. */
export function runTool(program: string, args: readonly string[], input: string = ""): Promise<string> {
  return new Promise<string>((resolve, reject) => {
    const child = execFile(program, args, (error, stdout, stderr) => {
      if (error) reject(new Error(`${basename(program)} failed: ${stderr.trim() || error.message}`));
      else resolve(stdout);
    });
    // A program that exits without reading says so through its exit code.
    child.stdin?.on("error", () => {}).end(input);
  });
}
