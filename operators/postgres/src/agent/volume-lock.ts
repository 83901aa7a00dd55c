import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";

/**
 * Takes the volume for the life of this process, or returns false if another agent has it.
 *
 * A pod that was deleted by force may still be shutting down when its successor starts on the same node, and
 * PostgreSQL's own lock file means nothing across PID namespaces. A listening socket on the volume does.
 */
export async function lockVolume(root: string): Promise<boolean> {
  const path = join(root, "agent.sock");
  const probe = connect(path);
  try {
    await once(probe, "connect");
    return false;
  } catch (error) {
    const code = error instanceof Error && "code" in error ? error.code : undefined;
    if (code === "ECONNREFUSED") await rm(path, { force: true });
    else if (code !== "ENOENT") throw error;
  } finally {
    probe.destroy();
  }
  const holder = createServer((socket) => socket.destroy());
  await once(holder.listen(path).unref(), "listening");
  return true;
}
