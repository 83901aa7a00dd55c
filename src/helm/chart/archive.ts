import { gunzipSync } from "node:zlib";

/** The contents of a chart's files, by their paths from its root. */
export type ChartFiles = ReadonlyMap<string, Buffer>;

export const LARGEST_CHART_MIB: number = 50;
const BLOCK: number = 512;

/** The files of a packaged chart. Links are passed over, and a path that leads out of the chart is refused. */
export function unpack(archive: Buffer, source: string): ChartFiles {
  try {
    const files = new Map<string, Buffer>();
    for (const [name, content] of membersOf(gunzipSync(archive, { maxOutputLength: LARGEST_CHART_MIB * 2 ** 20 }))) {
      const [, ...parts] = name.split(/[/\\]/).filter((part) => part !== "." && part !== "");
      if (parts.includes("..")) throw new Error(`${JSON.stringify(name)} lies outside the chart`);
      // The tar of macOS puts a "._" file beside each real one.
      if (parts.length > 0 && !parts.at(-1)?.startsWith("._")) files.set(parts.join("/"), content);
    }
    return files;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(source);
    throw new Error(`${source} is not a chart's folder or .tgz archive`, { cause });
  }
}

export function tooLarge(source: string): Error {
  return new Error(`${source} holds more than ${LARGEST_CHART_MIB} MiB, which is the limit for a chart.`);
}

/** The regular files of a tar archive, with the long names of its ustar, PAX and GNU forms. */
function* membersOf(tar: Buffer): Iterable<[name: string, content: Buffer]> {
  let longName: string | undefined;
  for (let at = 0; at < tar.length && tar[at] !== 0; ) {
    const field = (from: number, length: number): string => untilNul(tar.subarray(at + from, at + from + length));
    const size = Number.parseInt(field(124, 12), 8);
    if (!(size >= 0) || at + BLOCK + size > tar.length) throw new Error("the archive is damaged");
    const content = tar.subarray(at + BLOCK, at + BLOCK + size);
    const type = field(156, 1);
    const prefix = field(257, 6) === "ustar" ? field(345, 155) : "";
    if (type === "0" || type === "") yield [longName ?? `${prefix}/${field(0, 100)}`, content];
    if (type === "x") longName = /^\d+ path=(.*)$/m.exec(content.toString())?.[1];
    else longName = type === "L" ? untilNul(content) : undefined;
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
}

function untilNul(bytes: Buffer): string {
  return bytes.toString().split("\0", 1)[0] ?? "";
}
