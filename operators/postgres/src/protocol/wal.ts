/** A position in the WAL, from PostgreSQL's `16/B374D848`. */
export function parseLsn(text: string): bigint {
  const match = /^([0-9A-F]{1,8})\/([0-9A-F]{1,8})$/.exec(text);
  if (!match) throw new RangeError(`${JSON.stringify(text)} is not a WAL position`);
  return (BigInt(`0x${match[1]}`) << 32n) + BigInt(`0x${match[2]}`);
}

/** The position at which a WAL file begins, from its name: timeline, high half and segment, eight digits each. */
export function segmentStart(fileName: string, segmentBytes: bigint): bigint {
  return (BigInt(`0x${fileName.slice(8, 16)}`) << 32n) + BigInt(`0x${fileName.slice(16, 24)}`) * segmentBytes;
}
