import { type Logger, messageOf } from "trimtab";

const SHOWN_CHARACTERS: number = 500;

/** Logs why something cannot be read when that changes, and not at every scrape. */
export class Complaints {
  readonly #log: Logger;
  readonly #last: Map<string, string> = new Map();

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Gives nothing if the work fails. */
  async attempt<Result>(subject: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await work();
      this.#last.delete(subject);
      return result;
    } catch (error) {
      const message = messageOf(error).slice(0, SHOWN_CHARACTERS);
      if (this.#last.get(subject) !== message) this.#log.warn(`cannot read ${subject}: ${message}`);
      this.#last.set(subject, message);
      return undefined;
    }
  }
}
