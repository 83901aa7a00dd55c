import { isJsonObject, type JsonObject } from "../runtime/json.ts";
import type { Kind, Live } from "../schema/kind.ts";
import { ConnectionError } from "./errors.ts";
import { parseObject } from "./json.ts";
import { errorFromStatus, type Subject } from "./status.ts";

/** One change. The object of a BOOKMARK has only a resourceVersion and, at times, annotations. */
export interface WatchEvent<K extends Kind> {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: Live<K>;
}

/** Labels an object with its kind: items of lists come with none, and metadata-only objects with another. */
export function asLive<K extends Kind>(kind: K, object: JsonObject): Live<K> {
  const labelled: Record<string, unknown> = object;
  labelled.apiVersion = kind.apiVersion;
  labelled.kind = kind.kind;
  return labelled as Live<K>;
}

/** The event on one line of a watch, or undefined for a blank line. An ERROR event is thrown as an ApiError. */
export function parseWatchEvent<K extends Kind>(kind: K, line: string, subject: Subject): WatchEvent<K> | undefined {
  const event = parseObject(line);
  const object = event?.object;
  if (event && isJsonObject(object)) {
    const { type } = event;
    if (type === "ERROR") throw errorFromStatus(subject, object);
    const known = type === "MODIFIED" || type === "ADDED" || type === "DELETED" || type === "BOOKMARK";
    if (known && isJsonObject(object.metadata)) return { type, object: asLive(kind, object) };
  }
  if (line.trim() === "") return undefined;
  const problem = event ? "is not a watch event" : "is not a JSON object";
  throw new ConnectionError(
    `cannot ${subject.what}: the server sent a malformed line (${Buffer.byteLength(line)} bytes) that ${problem}`,
    "unknown",
  );
}
