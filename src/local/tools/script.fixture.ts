import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

/** Runs module code in a process of its own, and resolves with that process once it has printed something. */
export async function startScript(code: string) {
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", code], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = once(child, "exit");
  await Promise.race([once(child.stdout, "data"), ended.then(() => Promise.reject(new Error("The script ended")))]);
  return { kill: () => (child.kill("SIGKILL") ? ended : Promise.reject(new Error("The script had ended"))) };
}
