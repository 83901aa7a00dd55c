import { messageOf } from "./errors.ts";
import { isJsonObject, type JsonObject } from "./json.ts";
import type { LogFields, Logger } from "./log.ts";

/** Under this key a context has its scrubber, for the parts of the runtime that are built on the context. */
export const SCRUB: unique symbol = Symbol("scrub");

const REDACTED: string = "[redacted]";
const DEPTH_LIMIT: number = 12;
/** Shorter values, such as a port or a user called "app", would blot out ordinary words. */
export const SHORTEST_SECRET: number = 6;

/** A copy of a value that is fit for a log: no Secret's data, no raw bytes, no cycle, and errors as text. */
function printable(value: unknown, scrub: (text: string) => string, path: readonly object[] = []): unknown {
  if (typeof value === "string") return scrub(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (value instanceof Error) return scrub(messageOf(value));
  if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
  if (path.length >= DEPTH_LIMIT || path.includes(value)) return "[...]";
  const below = (item: unknown): unknown => printable(item, scrub, [...path, value]);
  if (Array.isArray(value)) return value.map(below);
  const isSecret = "kind" in value && value.kind === "Secret";
  const entries = Object.entries(value).map(([key, item]) => {
    // kubectl repeats a whole manifest, data and all, in its annotation.
    const hidden = key === "stringData" || (isSecret && key === "data") || key.endsWith("/last-applied-configuration");
    return [key, hidden ? REDACTED : below(item)];
  });
  return Object.fromEntries(entries);
}

/** Log fields made printable. An `error` gives its message, and its stack beside it. */
export function printableFields(fields: LogFields | undefined, scrub: (text: string) => string = String): LogFields {
  const stack = fields?.error instanceof Error ? { stack: fields.error.stack } : undefined;
  return printable({ ...fields, ...stack }, scrub) as LogFields;
}

/** Takes the values of the Secrets that it has been shown out of any text. */
export class Scrubber {
  readonly #unread: JsonObject[] = [];
  #values: string[] = [];

  /** Takes a Secret or an intent for one. It is read only if there is ever anything to scrub. */
  learn(secret: object): void {
    this.#unread.push(secret as JsonObject);
  }

  readonly scrub = (text: string): string => {
    if (this.#unread.length > 0) {
      const values = new Set([...this.#values, ...this.#unread.splice(0).flatMap(spellingsIn)]);
      this.#values = [...values].filter((value) => value.length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
    }
    return this.#values.reduce((rest, value) => rest.replaceAll(value, REDACTED), text);
  };

  guard(log: Logger, bound?: LogFields): Logger {
    const at =
      (level: Exclude<keyof Logger, "child">) =>
      (message: string, fields?: LogFields): void =>
        log[level](this.scrub(message), printableFields({ ...bound, ...fields }, this.scrub));
    const child = (fields: LogFields): Logger => this.guard(log, { ...bound, ...fields });
    return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error"), child };
  }
}

/** Each value as it is stored, decoded, and as it would stand in a URL or in JSON. */
export function spellingsIn({ data, stringData }: JsonObject): string[] {
  const valuesOf = (map: unknown): string[] => (isJsonObject(map) ? Object.values(map).map(String) : []);
  const encoded = [...valuesOf(data), ...valuesOf(stringData).map((text) => Buffer.from(text).toString("base64"))];
  return encoded.flatMap((value) => {
    const text = Buffer.from(value, "base64").toString().trim();
    return [value, text, encodeURIComponent(text), JSON.stringify(text).slice(1, -1)];
  });
}
