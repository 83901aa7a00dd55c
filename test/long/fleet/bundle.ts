import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildContext } from "../../../src/toolchain/bundle/build.ts";

/** Bundles the Item operator into `dir` as `trimtab build` does, and gives the program's path. */
export async function bundleInto(dir: string): Promise<string> {
  const { files } = await buildContext({ entry: fileURLToPath(new URL("operator.ts", import.meta.url)) });
  for (const [name, content] of files) await writeFile(join(dir, name), content);
  return join(dir, "operator.mjs");
}
