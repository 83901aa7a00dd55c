/** Orders two resourceVersions of one kind. They are decimal numbers of any length, so `Number()` would not do. */
export function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
