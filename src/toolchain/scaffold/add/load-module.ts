import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../../runtime/errors.ts";
import { compile, oneTrimtab, REQUIRE_SHIM } from "../../bundle/compile.ts";

/** Runs a TypeScript file of the project, and gives its exports. */
export async function loadModule(path: string): Promise<object> {
  const file = resolve(path);
  const url = JSON.stringify(pathToFileURL(file).href);
  const { outputFiles } = await compile({
    entryPoints: [file],
    plugins: [oneTrimtab("import")],
    banner: { js: REQUIRE_SHIM.replace("import.meta.url", () => url) },
    define: { "import.meta.url": url, "import.meta.dirname": JSON.stringify(dirname(file)) },
  });
  try {
    return await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
  } catch (error) {
    // Node's own errors quote the module's URL, which is all of its code.
    throw new Error(`${path}: ${messageOf(error).replace(/data:text\/javascript,\S*/g, () => path)}`);
  }
}
