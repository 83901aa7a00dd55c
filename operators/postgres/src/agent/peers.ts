import { createHash, timingSafeEqual } from "node:crypto";
import { createServer, type Server, type TLSSocket } from "node:tls";
import { type Beat, formatBeat } from "../protocol/beat.ts";
import type { Credentials } from "../protocol/credentials.ts";
import { poolerPassword } from "../protocol/pooling.ts";
import { Hearing, type HearingOptions, type PeerAddress } from "./hearing.ts";
import { LONGEST_LINE, readLines } from "./lines.ts";

const LOGIN_TIMEOUT_MS = 5000;

export interface PeersOptions extends HearingOptions {
  readonly address: string;
  readonly onError: (error: Error) => void;
}

/** Someone who has dialled this member, and logged in. */
interface Caller {
  readonly pooler: boolean;
  lastWord?: string;
  figures?: string;
}

/**
 * Heartbeats. Each agent dials each other one, proves itself with the replication password, and from then on only
 * listens. Poolers dial in too, with their own password. Nothing that a caller says is ever taken for a heartbeat.
 */
export class Peers {
  readonly #options: PeersOptions;
  readonly #hearing: Hearing;
  readonly #audience: Map<TLSSocket, Caller> = new Map();
  #server: Server | undefined;
  #credentials: Credentials | undefined;
  #said: string | undefined;
  #ticks: number = 0;

  constructor(options: PeersOptions) {
    this.#options = options;
    this.#hearing = new Hearing(options);
  }

  /** The last heartbeat of each member that is not silent. */
  get beats(): Beat[] {
    return this.#hearing.beats;
  }

  /** How many of the poolers that are connected have not sent this word back. */
  poolersYetToSay(word: string): number {
    return [...this.#audience.values()].filter(({ pooler, lastWord }) => pooler && lastWord !== word).length;
  }

  /** What each pooler that is connected has last told of its pools. */
  get poolerFigures(): string[] {
    return [...this.#audience.values()].flatMap(({ pooler, figures }) => (pooler && figures ? [figures] : []));
  }

  /** Sends it at once if it is news, and again at every other tick. */
  say(beat: Beat): void {
    const text = formatBeat(beat);
    if (text === this.#said) return;
    this.#said = text;
    for (const socket of this.#audience.keys()) this.#send(socket);
  }

  tick(members: readonly PeerAddress[], credentials: Credentials): void {
    if (credentials !== this.#credentials) this.#listen(credentials);
    this.#hearing.tick(members, { ca: credentials["ca.crt"], password: credentials["replicator-password"] });
    if (this.#ticks++ % 2 === 0) for (const socket of this.#audience.keys()) this.#send(socket);
  }

  /** What was last said is still delivered. */
  close(): void {
    this.#server?.close();
    for (const socket of this.#audience.keys()) socket.end();
    this.#hearing.close();
  }

  #send(socket: TLSSocket): void {
    if (socket.writableLength > LONGEST_LINE) socket.destroy();
    else if (this.#said) socket.write(`${this.#said}\n`);
  }

  #listen(credentials: Credentials): void {
    const { address, port, onError } = this.#options;
    const identity = { cert: credentials["tls.crt"], key: credentials["tls.key"] };
    this.#credentials = credentials;
    if (this.#server) this.#server.setSecureContext(identity);
    else {
      this.#server = createServer({ ...identity, handshakeTimeout: LOGIN_TIMEOUT_MS }, (socket) => this.#admit(socket));
      this.#server.on("tlsClientError", (_, socket) => socket.destroy());
      this.#server.on("error", onError).listen(port, address);
    }
  }

  #admit(socket: TLSSocket): void {
    socket.setTimeout(LOGIN_TIMEOUT_MS, () => socket.destroy());
    socket.on("close", () => this.#audience.delete(socket));
    readLines(socket, (line) => {
      const caller = this.#audience.get(socket);
      if (caller) caller[line.startsWith("{") ? "figures" : "lastWord"] = line;
      else {
        this.#audience.set(socket, this.#callerWith(line));
        socket.setTimeout(0);
        this.#send(socket);
      }
    });
  }

  #callerWith(password: string): Caller {
    const credentials = this.#credentials;
    const is = (expected: string): boolean => timingSafeEqual(digest(password), digest(expected));
    if (credentials && is(credentials["replicator-password"])) return { pooler: false };
    if (credentials && is(poolerPassword(credentials))) return { pooler: true };
    throw new Error("Wrong password");
  }
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
