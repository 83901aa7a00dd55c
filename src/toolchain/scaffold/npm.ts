import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs npm in `folder`. A failure throws the first lines of npm's own complaint. */
export async function npm(folder: string, args: readonly string[]): Promise<void> {
  // Under `npm run --prefix` or `--workspace`, these would send npm to the caller's project.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(prefix|local_prefix|global|workspaces?)$/i.test(name),
  );
  try {
    await promisify(execFile)("npm", [...args, "--loglevel=error"], {
      cwd: folder,
      env: Object.fromEntries(inherited),
      // There npm is a batch file. No argument comes from the user.
      shell: process.platform === "win32",
    });
  } catch (error) {
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    if (code === "ENOENT") throw new Error("npm is not on the PATH");
    const lines = stderr.split("\n").map((line) => line.replace(/^npm (error|ERR!)/, "").trim());
    const told = lines.filter((line) => line !== "" && !/^(at |code |errno |syscall )/.test(line));
    throw new Error(told.slice(0, 2).join(" ") || `npm ${args[0]} failed`);
  }
}
