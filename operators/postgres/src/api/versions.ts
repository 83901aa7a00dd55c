export const MAJORS: readonly number[] = [15, 16, 17, 18];

/** The major of `"16"` or `"16.2"`. */
export function majorOf(version: string): number {
  return Number.parseInt(version, 10);
}

/**
 * The stock image for a version. It names its Debian release, because another glibc can order text differently.
 * Bookworm has every supported version but the first three minors of 15.
 */
export function stockImage(version: string): string {
  return `postgres:${version}-${/^15\.[012]$/.test(version) ? "bullseye" : "bookworm"}`;
}
