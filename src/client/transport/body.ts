import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { type Reply, WireError } from "./exchange.ts";

/** The largest answer, packed or unpacked. A string cannot be much longer. */
const LARGEST_BODY_BYTES: number = 500 * 2 ** 20;

const TOO_LARGE: string = `the answer is larger than ${LARGEST_BODY_BYTES / 2 ** 20} MiB`;

export async function readText({ headers, body }: Reply): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) throw new WireError(TOO_LARGE, "sent");
    chunks.push(chunk);
  }
  const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks, size);
  if (headers["content-encoding"] !== "gzip") return bytes.toString("utf8");
  try {
    const unpacked = await promisify(gunzip)(bytes, { maxOutputLength: LARGEST_BODY_BYTES, chunkSize: 2 ** 18 });
    return unpacked.toString("utf8");
  } catch (error) {
    throw new WireError(error instanceof RangeError ? TOO_LARGE : "the compressed answer is damaged", "sent", error);
  }
}
