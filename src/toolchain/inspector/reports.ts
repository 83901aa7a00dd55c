import type { Cause } from "../../controller/context.ts";
import type { JsonObject } from "../../runtime/json.ts";
import type { PassEntry, Subject } from "./protocol.ts";

/** One write of a pass, as the operator saw it: nothing in it is hidden yet. */
export interface Written extends Subject {
  readonly verb: string;
  readonly subresource?: string | undefined;
  readonly notes: readonly string[];
  readonly before?: JsonObject | undefined;
  readonly after?: JsonObject | undefined;
  readonly error?: string | undefined;
}

export interface Began
  extends Pick<PassEntry, "at" | "controller" | "objectId" | "object" | "generation" | "finalizing"> {
  readonly type: "began";
  readonly pass: number;
  readonly cause: Cause;
}

export interface Ended extends Pick<PassEntry, "outcome" | "reason" | "message" | "frames" | "tookMs" | "nextInMs"> {
  readonly type: "ended";
  readonly pass: number;
}

/** What the operator's process tells the inspector. A Secret is always reported before anything that could quote it. */
export type Report =
  | Began
  | { readonly type: "wrote"; readonly pass: number; readonly write: Written }
  | Ended
  | { readonly type: "secret"; readonly secret: JsonObject };

/** The same for every version of a kind, and different for namesakes in two groups. */
export function objectIdOf(apiVersion: string, { kind, namespace = "", name }: Subject): string {
  return [apiVersion.replace(/\/?[^/]*$/, ""), kind, namespace, name].join("/");
}
