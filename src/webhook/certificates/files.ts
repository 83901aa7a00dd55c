import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import type { Identity } from "./keyring.ts";
import type { CertificateSource } from "./source.ts";

/** `tls.crt` and `tls.key` in a folder, which someone else renews. They are polled, since a mount swaps links. */
export function mountedFiles(
  folder: string,
  everyMs: number,
  present: (identity: Identity) => void,
): CertificateSource {
  const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  return {
    async refresh(): Promise<number> {
      try {
        const identity = { cert: await read("tls.crt"), key: await read("tls.key") };
        // Half-written files, or one of each generation, must not replace a pair that works.
        if (!identity.cert || !identity.key) throw new Error("one is empty");
        createSecureContext(identity);
        present(identity);
        return everyMs;
      } catch (cause) {
        throw new Error(`Cannot use tls.crt and tls.key in ${folder}`, { cause });
      }
    },
  };
}
