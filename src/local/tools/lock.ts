import { createHash } from "node:crypto";
import { createServer } from "node:net";
import { sleep, systemClock } from "../../runtime/clock.ts";

/**
 * Takes the machine-wide lock `name` if it is free, and returns a function that releases it.
 * The lock is an abstract Unix socket, so the kernel frees it when its holder dies and it can never go stale.
 */
export function tryLock(name: string): Promise<(() => void) | undefined> {
  // Node versions pad short abstract names differently, so this one fills the whole field.
  const address = `\0trimtab-${createHash("sha512").update(name).digest("hex")}`.slice(0, 108);
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "EADDRINUSE" ? resolve(undefined) : reject(error),
    );
    server.listen({ path: address, exclusive: true }, () => resolve((): void => void server.close()));
  });
}

export interface LockOptions {
  readonly signal?: AbortSignal | undefined;
  /** Called once, if another holder makes this one wait. */
  readonly onWait?: () => void;
}

export async function withLock<T>(name: string, { signal, onWait }: LockOptions, run: () => Promise<T>): Promise<T> {
  let release = await tryLock(name);
  if (!release) onWait?.();
  while (!release) {
    await sleep(systemClock, 50, signal);
    release = await tryLock(name);
  }
  try {
    return await run();
  } finally {
    release();
  }
}
