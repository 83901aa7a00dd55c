/** What a replica reports, one JSON line each on standard output. */
export type Report =
  | { readonly type: "start" | "end"; readonly at: number; readonly name: string }
  /** `sent` names the objects of the writes that were past the lease check, and not yet answered. */
  | { readonly type: "freeze"; readonly at: number; readonly name: string; readonly sent: readonly string[] }
  | { readonly type: "heap"; readonly at: number; readonly bytes: number; readonly sockets: number };

/** `freeze`: stop with SIGSTOP in the next pass that has something to write, just before the write. */
export type Order = "heap" | "freeze";

/** Milliseconds on the monotonic clock that all processes of this machine share. */
export function machineTime(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}
