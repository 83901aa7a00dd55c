export interface Tally {
  readonly transactions: number;
  /** Failed transactions and aborted clients. */
  readonly failures: number;
  /** What pgbench said of them. */
  readonly errors: readonly string[];
}

/** Reads all that pgbench printed. Its own count of failed transactions leaves out those that abort a client. */
export function tallyOf(output: string): Tally {
  const [, done] = /^number of transactions actually processed: (\d+)/m.exec(output) ?? [];
  const [, failed] = /^number of failed transactions: (\d+)/m.exec(output) ?? [];
  if (!done || !failed) throw new Error(`pgbench gave no report:\n${output.slice(-2000)}`);
  const errors = output.match(/^pgbench: error: .*/gm) ?? [];
  const aborted = new Set(errors.flatMap((line) => /client (\d+) /.exec(line)?.[1] ?? [])).size;
  // An error that names no client must not pass for a clean run.
  return { transactions: Number(done), failures: Number(failed) + (aborted || errors.length), errors };
}
