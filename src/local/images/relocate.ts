/**
 * Rewrites the prefix that conda wrote into a file, or returns undefined if it holds none. In a binary file each C
 * string is shortened in place and padded, so that no offset moves; `to` must be no longer than `from`.
 */
export function relocate(content: Buffer, from: string, to: string): Buffer | undefined {
  if (!content.includes(from)) return undefined;
  // Latin-1 maps bytes to characters one to one.
  const [old, fresh] = [Buffer.from(from).toString("latin1"), Buffer.from(to).toString("latin1")];
  const replaced = (part: Buffer): Buffer => Buffer.from(part.toString("latin1").split(old).join(fresh), "latin1");
  if (!content.includes(0)) return replaced(content);
  if (fresh.length > old.length) throw new Error(`Cannot move a program from ${from} to the longer path ${to}.`);
  const result = Buffer.from(content);
  for (let start = content.indexOf(from); start >= 0; ) {
    const terminator = content.indexOf(0, start);
    const end = terminator < 0 ? content.length : terminator;
    replaced(content.subarray(start, end)).copy(result.fill(0, start, end), start);
    start = content.indexOf(from, end);
  }
  return result;
}
