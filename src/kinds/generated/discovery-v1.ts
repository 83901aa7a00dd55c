// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface Endpoint {
  addresses: readonly string[];
  conditions?: api.EndpointConditions;
  deprecatedTopology?: Record<string, string>;
  hints?: api.EndpointHints;
  hostname?: string;
  nodeName?: string;
  targetRef?: api.ObjectReference;
  zone?: string;
}
export interface StoredEndpoint {
  addresses: readonly string[];
  conditions: api.EndpointConditions;
  deprecatedTopology?: Record<string, string>;
  hints?: api.EndpointHints;
  hostname?: string;
  nodeName?: string;
  targetRef?: api.ObjectReference;
  zone?: string;
}
export const Endpoint: support.Shaped<Endpoint> = /* @__PURE__ */ support.shaped(shapes.Endpoint);

export interface EndpointConditions {
  ready?: boolean;
  serving?: boolean;
  terminating?: boolean;
}
export const EndpointConditions: support.Shaped<EndpointConditions> = /* @__PURE__ */ support.shaped(shapes.EndpointConditions);

export interface EndpointHints {
  forNodes?: readonly api.ForNode[];
  forZones?: readonly api.ForZone[];
}
export const EndpointHints: support.Shaped<EndpointHints> = /* @__PURE__ */ support.shaped(shapes.EndpointHints);

export interface EndpointPort {
  appProtocol?: string;
  name?: string;
  port?: number;
  protocol?: "SCTP" | "TCP" | "UDP";
}
export const EndpointPort: support.Shaped<EndpointPort> = /* @__PURE__ */ support.shaped(shapes.EndpointPort);

export interface EndpointSliceBody {
  addressType: "FQDN" | "IPv4" | "IPv6";
  endpoints: readonly api.Endpoint[];
  ports?: readonly api.EndpointPort[];
}
export interface StoredEndpointSliceBody {
  addressType: "FQDN" | "IPv4" | "IPv6";
  endpoints: readonly api.StoredEndpoint[];
  ports?: readonly api.EndpointPort[];
}
export const EndpointSlice: support.Kind<"discovery.k8s.io/v1", "EndpointSlice", "Namespaced", StoredEndpointSliceBody, EndpointSliceBody> =
  /* @__PURE__ */ support.kindAt("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", "Namespaced");

export interface ForNode {
  name: string;
}
export const ForNode: support.Shaped<ForNode> = /* @__PURE__ */ support.shaped(shapes.ForNode);

export interface ForZone {
  name: string;
}
export const ForZone: support.Shaped<ForZone> = /* @__PURE__ */ support.shaped(shapes.ForZone);
