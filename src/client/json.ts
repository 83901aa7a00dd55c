import { isJsonObject, type JsonObject } from "../runtime/json.ts";

/** The JSON object in `text`, or undefined. The parser's own error is dropped, because it quotes the input. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
