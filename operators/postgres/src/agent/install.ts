import { execFileSync } from "node:child_process";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BACKREST, TOOLS } from "../api/paths.ts";

/**
 * Copies the agent, tini, and Node and pgBackRest with their loader and libraries, into `target`.
 * They then run in any image, and PostgreSQL sees nothing of them: the loader is told its library path by a flag.
 */
export async function install(agentFile: string, target: string): Promise<void> {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const loaded = sharedObjects.filter((file) => file.startsWith("/"));
  const loader = loaded.find((file) => /^ld(64|-.*)\.so/.test(basename(file)));
  if (!loader) throw new Error("Node was not started by a dynamic loader. Build the image from its Dockerfile.");

  const needed = execFileSync(loader, ["--list", "/usr/bin/pgbackrest"], { encoding: "utf8" });
  const backrestLibraries = [...needed.matchAll(/(\S+) => (\/\S+)/g)].map(
    ([, name = "", file = ""]) => [file, join(TOOLS.backrestLibraries, basename(name))] as const,
  );

  const copies = [
    ["/usr/bin/pgbackrest", TOOLS.backrest],
    ...backrestLibraries,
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

  // It starts its workers by the name that it was called by.
  const [own, libraries, program] = [TOOLS.loader, TOOLS.backrestLibraries, TOOLS.backrest].map((path) =>
    join(target, path),
  );
  const start = `exec ${own} --library-path ${libraries} --argv0 ${BACKREST.program} ${program} "$@"`;
  await writeFile(BACKREST.program, `#!/bin/sh\n${start}\n`, { mode: 0o755 });
}
