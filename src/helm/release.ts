import { z } from "zod";
import type { ObjectAccess, PassControls, StatusControls } from "../controller/context.ts";

export const LONGEST_RELEASE_NAME: number = 53;

/** How far the newest revision of a release has come. */
export const releaseStatus = z
  .object({
    chart: z.string().describe("The chart's name and version."),
    revision: z.int().describe("1 for the installation, and one more for each upgrade."),
    digest: z.string().describe("Stands for the chart and the values of this revision."),
    hooksDone: z.int().describe("How many of its hooks have succeeded."),
    deployed: z.boolean().describe("Whether all its objects have been applied, and all its hooks have succeeded."),
  })
  .describe("The newest revision of the release.");

export type Release = z.output<typeof releaseStatus>;

/** A chart's kinds are known only at run time, so this context takes any. */
export type ReleaseContext = PassControls &
  ObjectAccess<string, string, string> &
  StatusControls<{ release?: Release }>;

/** An installation that never went through is tried again as an installation, with the hooks of one. */
export function revisionFor(last: Release | undefined, chart: string, digest: string): Release {
  if (last?.digest === digest) return { ...last };
  const revision = last ? last.revision + Number(last.deployed) : 1;
  return { chart, revision, digest, hooksDone: 0, deployed: false };
}

/** Tells a revision from every other of any release. */
export function idOf({ revision, digest }: Release): string {
  return `${revision}-${digest}`;
}
