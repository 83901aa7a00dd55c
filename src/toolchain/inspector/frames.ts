import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../bundle/compile.ts";

const MOST_FRAMES: number = 8;

/** The frames of an error's stack that are neither trimtab's nor Node's, with paths from the current folder. */
export function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const ours = join(PACKAGE_ROOT, "dist", sep);
  const foreign = [ours, pathToFileURL(ours).href, "node:"];
  // The message may have lines that look like frames.
  return String(error.stack)
    .replace(error.message, "")
    .split("\n")
    .filter((line) => /^ +at .*:\d+:\d+\)?$/.test(line) && !foreign.some((place) => line.includes(place)))
    .slice(0, MOST_FRAMES)
    .map((line) => line.trim().replace(join(process.cwd(), sep), ""));
}
