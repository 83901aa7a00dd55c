import type { Span } from "@opentelemetry/api";
import { isJsonObject, type JsonObject } from "../runtime/json.ts";

/** One path of the webhook server. */
export interface Route {
  /** The type of review that it takes. */
  readonly apiVersion: string;
  readonly kind: string;
  readonly bodyBytes: number;
  /** Gives the `response` to a review's `request`, less its `uid`. */
  answer(request: JsonObject, span: Span): object | Promise<object>;
}

/** Answered with an HTTP error, after which the API server follows the failure policy. Its message is sent. */
export class HttpError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** A part of a review that must be an object. */
export function objectAt(path: string, value: unknown): JsonObject {
  if (isJsonObject(value)) return value;
  throw new HttpError(400, `${path} must be an object`);
}
