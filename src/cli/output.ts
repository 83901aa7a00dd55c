/** Prints a command's result on standard output: `data` as JSON when `--json` was given, or else `text`. */
export function report(options: { readonly json?: boolean | undefined }, data: unknown, text: string): void {
  process.stdout.write(`${options.json ? JSON.stringify(data, null, 2) : text}\n`);
}

/** Warnings go to standard error, so that they never mix with a result that a script reads. */
export function warn(message: string): void {
  process.stderr.write(`warning: ${message}\n`);
}
