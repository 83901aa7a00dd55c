import { gunzipSync, gzipSync } from "node:zlib";
import type { Manifest } from "../client/manifests.ts";
import { TerminalError } from "../controller/outcome.ts";
import { Secret } from "../kinds/index.ts";
import type { ReleaseContext } from "./release.ts";

const CACHE_BYTES: number = 32 * 2 ** 20;
const SECRET_BYTES: number = 1_000_000;

/** Helm runs once for a revision, so that random passwords and time stamps hold still until the next one. */
export class Renderings {
  /** Compressed, with the one used longest ago first. */
  readonly #recent: Map<string, Buffer> = new Map();
  #bytes = 0;

  /** The objects of revision `id`. Given the name of a Secret, it keeps them there too, to outlast this process. */
  async of(
    ctx: ReleaseContext,
    id: string,
    secret: string | undefined,
    render: () => Promise<Manifest[]>,
  ): Promise<Manifest[]> {
    const data = secret === undefined ? undefined : (await ctx.get(Secret, secret))?.data;
    // Another replica may have led since this one rendered, so the Secret comes first.
    const stored = intact(data?.[id]);
    const packed = stored ?? this.#recent.get(id) ?? gzipSync(JSON.stringify(await render()));
    this.#remember(id, packed);
    if (secret !== undefined) {
      if (packed.length > SECRET_BYTES)
        throw new TerminalError("RenderFailed", "The chart's output is too large for a Secret");
      await ctx.apply(Secret, { metadata: { name: secret }, data: { [id]: packed.toString("base64") } });
    }
    return JSON.parse(gunzipSync(packed).toString()) as Manifest[];
  }

  #remember(id: string, packed: Buffer): void {
    this.#forget(id);
    // A copy, since zlib's result holds on to a much larger buffer.
    this.#recent.set(id, Buffer.from(new Uint8Array(packed).buffer));
    this.#bytes += packed.length;
    for (const oldest of this.#recent.keys()) {
      if (this.#bytes <= CACHE_BYTES) break;
      this.#forget(oldest);
    }
  }

  #forget(id: string): void {
    this.#bytes -= this.#recent.get(id)?.length ?? 0;
    this.#recent.delete(id);
  }
}

/** What a Secret holds, unless someone has spoilt it. */
function intact(encoded: string = ""): Buffer | undefined {
  const packed = Buffer.from(encoded, "base64");
  try {
    return Array.isArray(JSON.parse(gunzipSync(packed, { maxOutputLength: CACHE_BYTES }).toString()))
      ? packed
      : undefined;
  } catch {
    return undefined;
  }
}
