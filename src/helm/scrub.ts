import { isJsonObject } from "../runtime/json.ts";
import { Scrubber } from "../runtime/redact.ts";

const SHORTEST_SECRET: number = 3;

export function isSecretName(name: string): boolean {
  return /pass|secret|token|key|credential|pin$/i.test(name);
}

/**
 * Takes a release's values out of a message, since a template or the API server can quote any of them and nothing
 * says which are secret. Values of under six characters go only if their field's name suggests a secret.
 */
export function scrubberFor(values: unknown): Scrubber["scrub"] {
  const leaves = [...leavesOf(values, false)];
  const scrubber = new Scrubber();
  const texts = leaves.flatMap(({ text }) => [text, ...text.split("\n")]);
  scrubber.learn({ stringData: Object.fromEntries(texts.entries()) });
  const short = leaves.filter(({ text, isSecret }) => isSecret && text.length >= SHORTEST_SECRET);
  return (message) => short.reduce((rest, { text }) => rest.replaceAll(text, "[redacted]"), scrubber.scrub(message));
}

function* leavesOf(value: unknown, isSecret: boolean): Iterable<{ text: string; isSecret: boolean }> {
  if (typeof value === "string" || typeof value === "number") yield { text: String(value), isSecret };
  else if (Array.isArray(value)) for (const item of value) yield* leavesOf(item, isSecret);
  else if (isJsonObject(value)) {
    for (const [name, item] of Object.entries(value)) yield* leavesOf(item, isSecret || isSecretName(name));
  }
}
