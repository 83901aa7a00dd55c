import { connect, type TLSSocket } from "node:tls";
import { type Beat, parseBeat, SILENCE_MS } from "../protocol/beat.ts";
import { readLines } from "./lines.ts";

/** How often `tick` is to be called. Silence is counted in ticks, so a pause of this process accuses nobody. */
export const TICK_MS = 250;
const SILENT_TICKS: number = SILENCE_MS / TICK_MS;
const REDIAL_TICKS: number = 2 * SILENT_TICKS;

export interface PeerAddress {
  readonly name: string;
  readonly address: string;
  /** The name that its certificate must have. */
  readonly host: string;
}

export interface Login {
  readonly ca: string;
  readonly password: string;
}

interface Line {
  readonly address: string;
  readonly socket: TLSSocket;
  ticks: number;
  answered?: string;
  told?: string;
}

export interface HearingOptions {
  readonly port: number;
  /** A member has said something new, or has fallen silent. */
  readonly onNews: () => void;
}

/** Dials each member, verifies its certificate, logs in, and listens to its heartbeats. */
export class Hearing {
  readonly #options: HearingOptions;
  readonly #lines: Map<string, Line> = new Map();
  readonly #heard: Map<string, { beat: Beat; text: string; ticks: number; line: Line }> = new Map();
  #ticks: number = 0;

  constructor(options: HearingOptions) {
    this.#options = options;
  }

  /** The last heartbeat of each member that is not silent. */
  get beats(): Beat[] {
    return [...this.#heard.values()].map(({ beat }) => beat);
  }

  tick(members: readonly PeerAddress[], login: Login): void {
    for (const [name, heard] of this.#heard) {
      if (++heard.ticks <= SILENT_TICKS) continue;
      this.#heard.delete(name);
      this.#options.onNews();
    }
    for (const [name, line] of this.#lines) {
      const wanted = members.some((member) => member.name === name && member.address === line.address);
      if (wanted && !line.socket.destroyed && ++line.ticks <= REDIAL_TICKS) continue;
      line.socket.destroy();
      this.#lines.delete(name);
    }
    if (this.#ticks++ % 2 === 1) return;
    for (const member of members) if (!this.#lines.has(member.name)) this.#dial(member, login);
  }

  /** Sends a word to a member, once on each line on which that member is heard. Only poolers have anything to say. */
  answer(member: string, word: string): void {
    const line = this.#heard.get(member)?.line;
    if (!line?.socket.writable || line.answered === word) return;
    line.answered = word;
    line.socket.write(`${word}\n`);
  }

  /** Sends a pooler's figures, which are JSON, to the member at this address, unless it has them. */
  tell(address: string, figures: string): void {
    const line = [...this.#heard.values()].find((heard) => heard.line.address === address)?.line;
    if (!line?.socket.writable || line.told === figures) return;
    line.told = figures;
    line.socket.write(`${figures}\n`);
  }

  close(): void {
    for (const { socket } of this.#lines.values()) socket.destroy();
  }

  #dial({ name, address, host }: PeerAddress, { ca, password }: Login): void {
    const socket = connect({ host: address, port: this.#options.port, servername: host, ca });
    const line = { address, socket, ticks: 0 };
    this.#lines.set(name, line);
    socket.once("secureConnect", () => socket.write(`${password}\n`));
    readLines(socket, (text) => {
      const before = this.#heard.get(name);
      const beat = text === before?.text ? before.beat : parseBeat(text);
      // All members have one certificate, and an address may have passed from one to another.
      if (beat.name !== name) throw new Error("Another member has this address");
      line.ticks = 0;
      this.#heard.set(name, { beat, text, ticks: 0, line });
      if (beat !== before?.beat) this.#options.onNews();
    });
  }
}
