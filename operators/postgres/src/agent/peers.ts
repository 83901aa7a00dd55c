import { createHash, timingSafeEqual } from "node:crypto";
import { connect, createServer, type Server, type TLSSocket } from "node:tls";
import { type Beat, formatBeat, parseBeat, SILENCE_MS } from "../protocol/beat.ts";
import type { Credentials } from "../protocol/credentials.ts";

/** How often `tick` is to be called. Silence is counted in ticks, so a pause of this process accuses nobody. */
export const TICK_MS = 250;
const SILENT_TICKS: number = SILENCE_MS / TICK_MS;
const REDIAL_TICKS: number = 2 * SILENT_TICKS;
const LONGEST_LINE = 64 * 1024;
const LOGIN_TIMEOUT_MS = 5000;

export interface PeerAddress {
  readonly name: string;
  readonly address: string;
  /** The name that its certificate must have. */
  readonly host: string;
}

interface Line {
  readonly address: string;
  readonly socket: TLSSocket;
  ticks: number;
}

export interface PeersOptions {
  readonly address: string;
  readonly port: number;
  /** A member has said something new, or has fallen silent. */
  readonly onNews: () => void;
  readonly onError: (error: Error) => void;
}

/**
 * Heartbeats. Each agent dials each other one, verifies its certificate, proves itself with the replication password,
 * and from then on only listens.
 */
export class Peers {
  readonly #options: PeersOptions;
  readonly #audience: Set<TLSSocket> = new Set();
  readonly #lines: Map<string, Line> = new Map();
  readonly #heard: Map<string, { beat: Beat; text: string; ticks: number }> = new Map();
  #server: Server | undefined;
  #credentials: Credentials | undefined;
  #said: string | undefined;
  #ticks: number = 0;

  constructor(options: PeersOptions) {
    this.#options = options;
  }

  /** The last heartbeat of each member that is not silent. */
  get beats(): Beat[] {
    return [...this.#heard.values()].map(({ beat }) => beat);
  }

  /** Sends it at once if it is news, and again at every other tick. */
  say(beat: Beat): void {
    const text = formatBeat(beat);
    if (text === this.#said) return;
    this.#said = text;
    for (const socket of this.#audience) this.#send(socket);
  }

  tick(members: readonly PeerAddress[], credentials: Credentials): void {
    if (credentials !== this.#credentials) this.#listen(credentials);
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
    for (const socket of this.#audience) this.#send(socket);
    for (const member of members) if (!this.#lines.has(member.name)) this.#dial(member, credentials);
  }

  /** What was last said is still delivered. */
  close(): void {
    this.#server?.close();
    for (const socket of this.#audience) socket.end();
    for (const { socket } of this.#lines.values()) socket.destroy();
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
    readLines(socket, (password) => {
      const expected = this.#credentials?.["replicator-password"];
      if (!expected || !timingSafeEqual(digest(password), digest(expected))) throw new Error("Wrong password");
      socket.setTimeout(0);
      this.#audience.add(socket);
      this.#send(socket);
    });
  }

  #dial({ name, address, host }: PeerAddress, credentials: Credentials): void {
    const socket = connect({ host: address, port: this.#options.port, servername: host, ca: credentials["ca.crt"] });
    const line = { address, socket, ticks: 0 };
    this.#lines.set(name, line);
    socket.once("secureConnect", () => socket.write(`${credentials["replicator-password"]}\n`));
    readLines(socket, (text) => {
      const before = this.#heard.get(name);
      const beat = text === before?.text ? before.beat : parseBeat(text);
      // All members have one certificate, and an address may have passed from one to another.
      if (beat.name !== name) throw new Error("Another member has this address");
      line.ticks = 0;
      this.#heard.set(name, { beat, text, ticks: 0 });
      if (beat !== before?.beat) this.#options.onNews();
    });
  }
}

/** Anything wrong ends the connection, which to the protocol is silence. */
function readLines(socket: TLSSocket, onLine: (line: string) => void): void {
  let rest = "";
  socket.setNoDelay(true).setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk: string) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    try {
      for (const line of lines) onLine(line);
      if (rest.length > LONGEST_LINE) socket.destroy();
    } catch {
      socket.destroy();
    }
  });
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
