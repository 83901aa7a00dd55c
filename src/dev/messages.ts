import type { ConfigChoice } from "../client/config/locate.ts";
import type { LogFormat, LogLevel } from "../runtime/logger.ts";
import type { Report } from "../toolchain/inspector/reports.ts";
import type { Plan } from "./plan.ts";

export interface Load {
  readonly type: "load";
  readonly entry: string;
  readonly code: string;
  readonly watchNamespaces: readonly string[] | undefined;
}

export interface Start {
  readonly type: "start";
  readonly namespace: string;
  readonly watchNamespaces: readonly string[] | undefined;
  /** Who registers its webhooks. Without it they are not served. */
  readonly registrar: ConfigChoice | undefined;
  readonly logLevel: LogLevel | undefined;
  readonly logFormat: LogFormat;
}

/** From `trimtab dev` to an operator's process: one of each, in this order. */
export type Order = Load | Start | { readonly type: "stop" };

/** The other way. After `failed` the process ends. */
export type Answer =
  | { readonly type: "loaded"; readonly plan: Plan }
  | { readonly type: "started" | "stopped" }
  | { readonly type: "failed"; readonly message: string }
  | { readonly type: "report"; readonly report: Report };
