// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface EventBody {
  action?: string;
  deprecatedCount?: number;
  deprecatedFirstTimestamp?: string;
  deprecatedLastTimestamp?: string;
  deprecatedSource?: api.EventSource;
  eventTime: string;
  note?: string;
  reason?: string;
  regarding?: api.ObjectReference;
  related?: api.ObjectReference;
  reportingController?: string;
  reportingInstance?: string;
  series?: api.EventSeries;
  type?: string;
}
export interface StoredEventBody {
  action?: string;
  deprecatedCount?: number;
  deprecatedFirstTimestamp?: string;
  deprecatedLastTimestamp?: string;
  deprecatedSource: api.EventSource;
  eventTime: string;
  note?: string;
  reason?: string;
  regarding: api.ObjectReference;
  related?: api.ObjectReference;
  reportingController?: string;
  reportingInstance?: string;
  series?: api.EventSeries;
  type?: string;
}
export const Event: support.Kind<"events.k8s.io/v1", "Event", "Namespaced", StoredEventBody, EventBody> =
  /* @__PURE__ */ support.kindAt("events.k8s.io/v1", "Event", "events", "Namespaced");

export interface EventSeries {
  count: number;
  lastObservedTime: string;
}
export const EventSeries: support.Shaped<EventSeries> = /* @__PURE__ */ support.shaped(shapes.EventSeries);
