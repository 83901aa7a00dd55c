import { createReadStream } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import { messageOf } from "trimtab";
import { type Manifest, parseManifests } from "trimtab/client";

export const STANDARD_INPUT = "-";
/** Room for some hundreds of clusters as `kubectl get` prints them. */
const LARGEST_INPUT_MIB: number = 4;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder. Name the files in it",
  EACCES: "you may not read it",
};

/** The objects in some files, of which `-` is standard input. Reading stops as soon as they are too large together. */
export async function readManifests(paths: readonly string[], signal: AbortSignal): Promise<Manifest[]> {
  let left = LARGEST_INPUT_MIB * 2 ** 20;
  const files: { readonly source: string; readonly content: Buffer }[] = [];
  for (const path of paths) {
    const source = path === STANDARD_INPUT ? "standard input" : path;
    const chunks: Buffer[] = [];
    try {
      const stream: Readable = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
      for await (const chunk of addAbortSignal(signal, stream) as AsyncIterable<Buffer>) {
        left -= chunk.length;
        if (left < 0) throw new Error(`the input is larger than ${LARGEST_INPUT_MIB} MiB. Convert it in parts`);
        chunks.push(chunk);
      }
    } catch (error) {
      signal.throwIfAborted();
      const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
      throw new Error(`Cannot read ${source}: ${cause}.`, { cause: error });
    }
    files.push({ source, content: Buffer.concat(chunks) });
  }
  return files.flatMap(({ source, content }) => parseManifests(content, source));
}
