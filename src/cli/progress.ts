import { type Clock, systemClock } from "../runtime/clock.ts";

interface Screen {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

const SPINNER: string = "|/-\\";
const CLEAR_LINE: string = "\r\x1b[2K";
const FRAME_MS: number = 120;
const HEARTBEAT_MS: number = 15_000;

/**
 * Runs `work`, showing each step that it announces on standard error. A terminal gets one line that is redrawn and
 * then cleared. A log gets a line a step, repeated now and then while the step lasts.
 */
export async function withProgress<T>(
  work: (step: (text: string) => void) => Promise<T>,
  screen: Screen = process.stderr,
  clock: Clock = systemClock,
): Promise<T> {
  const redraws = screen.isTTY === true && process.env.TERM !== "dumb";
  const started = clock.monotonic();
  let frame = 0;
  let cancel = (): void => {};
  const show = (text: string): void => {
    cancel();
    const seconds = Math.floor((clock.monotonic() - started) / 1000);
    if (redraws) {
      const line = `${SPINNER[frame++ % SPINNER.length]} ${seconds}s ${text}`;
      screen.write(CLEAR_LINE + line.slice(0, (screen.columns || 80) - 1));
    } else {
      screen.write(`[${seconds}s] ${text}\n`);
    }
    cancel = clock.after(redraws ? FRAME_MS : HEARTBEAT_MS, () => show(text));
  };
  let working = true;
  try {
    return await work((text) => working && show(text));
  } finally {
    working = false;
    cancel();
    if (redraws) screen.write(CLEAR_LINE);
  }
}
