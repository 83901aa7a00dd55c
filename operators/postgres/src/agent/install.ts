import { copyFile, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { TOOLS } from "../api/paths.ts";

/**
 * Copies the agent, Node with the loader and libraries that it runs on now, and tini into `target`.
 * They then run in any image, and PostgreSQL sees nothing of them: the loader is told its library path by a flag.
 */
export async function install(agentFile: string, target: string): Promise<void> {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const loaded = sharedObjects.filter((file) => file.startsWith("/"));
  const loader = loaded.find((file) => /^ld(64|-.*)\.so/.test(basename(file)));
  if (!loader) throw new Error("Node was not started by a dynamic loader. Build the image from its Dockerfile.");

  const copies = [
    ["/usr/bin/tini-static", TOOLS.tini],
    [loader, TOOLS.loader],
    [process.execPath, TOOLS.node],
    [agentFile, TOOLS.agent],
    ...loaded.filter((file) => file !== loader).map((file) => [file, join(TOOLS.libraries, basename(file))] as const),
  ] as const;
  for (const [from, to] of copies) {
    const path = join(target, to);
    await mkdir(dirname(path), { recursive: true });
    // An init container may run again, and a copy from its first run may be read-only.
    await rm(path, { force: true });
    await copyFile(from, path);
  }
}
