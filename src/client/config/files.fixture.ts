import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that lasts as long as the test. `write` returns the file's path. */
export function scratchFolder() {
  const dir = mkdtempSync(join(tmpdir(), "trimtab-client-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const write = (name: string, content: string | Buffer) => {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o700 });
    return path;
  };
  return { dir, write };
}
