import type { Clock } from "trimtab";
import type { Postmaster } from "./postmaster.ts";
import type { Session } from "./session.ts";

const INTERVAL_MS = 1000;

/** A commit that is flushed here, changes no table and, like all the agent's, waits for no standby. */
const WRITE = "select pg_logical_emit_message(true, 'trimtab', '')";

/** Writes WAL on a primary every second, since a server whose disk is dead can go on answering. */
export class Pulse {
  readonly #run: Postmaster;
  #session: Session | undefined;
  #busy: boolean = false;
  #missed: number = 0;

  constructor(run: Postmaster, clock: Clock) {
    this.#run = run;
    const tick = (): void => {
      if (!run.running) return;
      this.#missed++;
      if (!this.#busy) void this.#write();
      clock.after(INTERVAL_MS, tick);
    };
    clock.after(INTERVAL_MS, tick);
  }

  /** The seconds since a write last succeeded. They are counted, so a pause of the agent itself adds none. */
  get missed(): number {
    return this.#missed;
  }

  async #write(): Promise<void> {
    this.#busy = true;
    try {
      if (!this.#session?.open) this.#session = await this.#run.connect();
      await this.#session.rows(WRITE);
      this.#missed = 0;
    } catch {
      this.#session?.close();
    }
    this.#busy = false;
  }
}
