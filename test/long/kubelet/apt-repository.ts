import { createHash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cached, digestOf, type InstallOptions } from "../../../src/local/tools/cache.ts";
import { downloadDebian } from "../../../src/local/tools/debian.ts";
import { run } from "../../../src/local/tools/host-programs.ts";

/** A flat repository of these packages and all that they depend on, since the guest cannot reach Debian's archive. */
export function aptRepository(packages: readonly string[], options: InstallOptions): Promise<string> {
  const title = `a repository of ${packages.join(", ")}`;
  const build = async (folder: string): Promise<void> => {
    await mkdir(folder);
    const entries: string[] = [];
    for (const file of await downloadDebian({ title, release: "trixie", packages }, dirname(folder))) {
      const [content, name] = [await readFile(file), `${entries.length}.deb`];
      const digest = createHash("sha256").update(content).digest("hex");
      const fields = await run(["dpkg-deb", "--field", file]);
      entries.push(`${fields}Filename: ${name}\nSize: ${content.length}\nSHA256: ${digest}\n`);
      await rename(file, join(folder, name));
    }
    await writeFile(join(folder, "Packages"), entries.join("\n"));
  };
  return cached({ name: `apt-repository-${digestOf(packages)}`, title, build }, options);
}
