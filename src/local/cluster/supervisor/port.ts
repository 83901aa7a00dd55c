import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { tryLock } from "../../tools/lock.ts";

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}

/**
 * A loopback port that stays this process's even while nothing listens on it, as when the API server restarts.
 * The kernel hands out no ports this low by itself, and other clusters respect the lock.
 */
export async function reservePort(): Promise<number> {
  for (let tries = 0; tries < 200; tries++) {
    const port = randomInt(20_000, 30_000);
    const release = await tryLock(`port ${port}`);
    if (release && (await isFree(port))) return port;
    release?.();
  }
  throw new Error("No port from 20000 to 29999 is free on 127.0.0.1.");
}
