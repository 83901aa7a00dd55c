import { chmodSync, mkdtempSync } from "node:fs";
import { onTestFinished } from "vitest";
import { removeTree } from "./tree.ts";

/** A folder that goes when the test ends. With mode 755 the cluster's user can reach it too. */
export function scratchFolder(mode = 0o755) {
  const folder = mkdtempSync("/tmp/trimtab-scratch-");
  chmodSync(folder, mode);
  onTestFinished(() => removeTree(folder));
  return folder;
}
