import { posix } from "node:path";

/**
 * Whether the rules of a `.helmignore` leave a path out. Helm reads the file again when it renders, so a rule that is
 * passed over here, as one with `!`, `[` or `\` is, only makes the copy larger. A `!` never brings a file back.
 */
export function ignoredBy(text: string): (path: string, isFolder: boolean) => boolean {
  const rules = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^[#!]|[[\\]/.test(line))
    .map((line) => {
      const glob = line.replace(/\/$/, "");
      const source = glob
        .replace(/^\//, "")
        .replace(/[.+^${}()|\]]/g, "\\$&")
        .replace(/\*+|\?/g, (wildcard) => (wildcard === "?" ? "[^/]" : "[^/]*"));
      return { pattern: new RegExp(`^${source}$`), whole: glob.includes("/"), foldersOnly: glob !== line };
    });
  return (path, isFolder) =>
    rules.some(
      ({ pattern, whole, foldersOnly }) =>
        (isFolder || !foldersOnly) && pattern.test(whole ? path : posix.basename(path)),
    );
}
