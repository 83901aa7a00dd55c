// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface HTTPIngressPath {
  backend: api.IngressBackend;
  path?: string;
  pathType: "Exact" | "ImplementationSpecific" | "Prefix";
}
export interface StoredHTTPIngressPath {
  backend: api.StoredIngressBackend;
  path?: string;
  pathType: "Exact" | "ImplementationSpecific" | "Prefix";
}
export const HTTPIngressPath: support.Shaped<HTTPIngressPath> = /* @__PURE__ */ support.shaped(shapes.HTTPIngressPath);

export interface HTTPIngressRuleValue {
  paths: readonly api.HTTPIngressPath[];
}
export interface StoredHTTPIngressRuleValue {
  paths: readonly api.StoredHTTPIngressPath[];
}
export const HTTPIngressRuleValue: support.Shaped<HTTPIngressRuleValue> = /* @__PURE__ */ support.shaped(shapes.HTTPIngressRuleValue);

export interface IPAddressBody {
  spec?: api.IPAddressSpec;
}
export interface StoredIPAddressBody {
  spec: api.IPAddressSpec;
}
export const IPAddress: support.Kind<"networking.k8s.io/v1", "IPAddress", "Cluster", StoredIPAddressBody, IPAddressBody> =
  /* @__PURE__ */ support.kindAt("networking.k8s.io/v1", "IPAddress", "ipaddresses", "Cluster");

export interface IPAddressSpec {
  parentRef: api.ParentReference;
}
export const IPAddressSpec: support.Shaped<IPAddressSpec> = /* @__PURE__ */ support.shaped(shapes.IPAddressSpec);

export interface IPBlock {
  cidr: string;
  except?: readonly string[];
}
export const IPBlock: support.Shaped<IPBlock> = /* @__PURE__ */ support.shaped(shapes.IPBlock);

export interface IngressBody {
  spec?: api.IngressSpec;
  status?: api.IngressStatus;
}
export interface StoredIngressBody {
  spec: api.StoredIngressSpec;
  status: api.StoredIngressStatus;
}
export const Ingress: support.Kind<"networking.k8s.io/v1", "Ingress", "Namespaced", StoredIngressBody, IngressBody> =
  /* @__PURE__ */ support.kindAt("networking.k8s.io/v1", "Ingress", "ingresses", "Namespaced");

export interface IngressBackend {
  resource?: api.TypedLocalObjectReference;
  service?: api.IngressServiceBackend;
}
export interface StoredIngressBackend {
  resource?: api.TypedLocalObjectReference;
  service?: api.StoredIngressServiceBackend;
}
export const IngressBackend: support.Shaped<IngressBackend> = /* @__PURE__ */ support.shaped(shapes.IngressBackend);

export interface IngressClassBody {
  spec?: api.IngressClassSpec;
}
export interface StoredIngressClassBody {
  spec: api.IngressClassSpec;
}
export const IngressClass: support.Kind<"networking.k8s.io/v1", "IngressClass", "Cluster", StoredIngressClassBody, IngressClassBody> =
  /* @__PURE__ */ support.kindAt("networking.k8s.io/v1", "IngressClass", "ingressclasses", "Cluster");

export interface IngressClassParametersReference {
  apiGroup?: string;
  kind: string;
  name: string;
  namespace?: string;
  scope?: string;
}
export const IngressClassParametersReference: support.Shaped<IngressClassParametersReference> = /* @__PURE__ */ support.shaped(shapes.IngressClassParametersReference);

export interface IngressClassSpec {
  controller?: string;
  parameters?: api.IngressClassParametersReference;
}
export const IngressClassSpec: support.Shaped<IngressClassSpec> = /* @__PURE__ */ support.shaped(shapes.IngressClassSpec);

export interface IngressLoadBalancerIngress {
  hostname?: string;
  ip?: string;
  ports?: readonly api.IngressPortStatus[];
}
export const IngressLoadBalancerIngress: support.Shaped<IngressLoadBalancerIngress> = /* @__PURE__ */ support.shaped(shapes.IngressLoadBalancerIngress);

export interface IngressLoadBalancerStatus {
  ingress?: readonly api.IngressLoadBalancerIngress[];
}
export const IngressLoadBalancerStatus: support.Shaped<IngressLoadBalancerStatus> = /* @__PURE__ */ support.shaped(shapes.IngressLoadBalancerStatus);

export interface IngressPortStatus {
  error?: string;
  port: number;
  protocol: "SCTP" | "TCP" | "UDP";
}
export const IngressPortStatus: support.Shaped<IngressPortStatus> = /* @__PURE__ */ support.shaped(shapes.IngressPortStatus);

export interface IngressRule {
  host?: string;
  http?: api.HTTPIngressRuleValue;
}
export interface StoredIngressRule {
  host?: string;
  http?: api.StoredHTTPIngressRuleValue;
}
export const IngressRule: support.Shaped<IngressRule> = /* @__PURE__ */ support.shaped(shapes.IngressRule);

export interface IngressServiceBackend {
  name: string;
  port?: api.ServiceBackendPort;
}
export interface StoredIngressServiceBackend {
  name: string;
  port: api.ServiceBackendPort;
}
export const IngressServiceBackend: support.Shaped<IngressServiceBackend> = /* @__PURE__ */ support.shaped(shapes.IngressServiceBackend);

export interface IngressSpec {
  defaultBackend?: api.IngressBackend;
  ingressClassName?: string;
  rules?: readonly api.IngressRule[];
  tls?: readonly api.IngressTLS[];
}
export interface StoredIngressSpec {
  defaultBackend?: api.StoredIngressBackend;
  ingressClassName?: string;
  rules?: readonly api.StoredIngressRule[];
  tls?: readonly api.IngressTLS[];
}
export const IngressSpec: support.Shaped<IngressSpec> = /* @__PURE__ */ support.shaped(shapes.IngressSpec);

export interface IngressStatus {
  loadBalancer?: api.IngressLoadBalancerStatus;
}
export interface StoredIngressStatus {
  loadBalancer: api.IngressLoadBalancerStatus;
}
export const IngressStatus: support.Shaped<IngressStatus> = /* @__PURE__ */ support.shaped(shapes.IngressStatus);

export interface IngressTLS {
  hosts?: readonly string[];
  secretName?: string;
}
export const IngressTLS: support.Shaped<IngressTLS> = /* @__PURE__ */ support.shaped(shapes.IngressTLS);

export interface NetworkPolicyBody {
  spec?: api.NetworkPolicySpec;
}
export interface StoredNetworkPolicyBody {
  spec: api.StoredNetworkPolicySpec;
}
export const NetworkPolicy: support.Kind<"networking.k8s.io/v1", "NetworkPolicy", "Namespaced", StoredNetworkPolicyBody, NetworkPolicyBody> =
  /* @__PURE__ */ support.kindAt("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", "Namespaced");

export interface NetworkPolicyEgressRule {
  ports?: readonly api.NetworkPolicyPort[];
  to?: readonly api.NetworkPolicyPeer[];
}
export const NetworkPolicyEgressRule: support.Shaped<NetworkPolicyEgressRule> = /* @__PURE__ */ support.shaped(shapes.NetworkPolicyEgressRule);

export interface NetworkPolicyIngressRule {
  from?: readonly api.NetworkPolicyPeer[];
  ports?: readonly api.NetworkPolicyPort[];
}
export const NetworkPolicyIngressRule: support.Shaped<NetworkPolicyIngressRule> = /* @__PURE__ */ support.shaped(shapes.NetworkPolicyIngressRule);

export interface NetworkPolicyPeer {
  ipBlock?: api.IPBlock;
  namespaceSelector?: api.LabelSelector;
  podSelector?: api.LabelSelector;
}
export const NetworkPolicyPeer: support.Shaped<NetworkPolicyPeer> = /* @__PURE__ */ support.shaped(shapes.NetworkPolicyPeer);

export interface NetworkPolicyPort {
  endPort?: number;
  port?: support.IntOrString;
  protocol?: "SCTP" | "TCP" | "UDP";
}
export const NetworkPolicyPort: support.Shaped<NetworkPolicyPort> = /* @__PURE__ */ support.shaped(shapes.NetworkPolicyPort);

export interface NetworkPolicySpec {
  egress?: readonly api.NetworkPolicyEgressRule[];
  ingress?: readonly api.NetworkPolicyIngressRule[];
  podSelector?: api.LabelSelector;
  policyTypes?: ReadonlyArray<"Egress" | "Ingress">;
}
export interface StoredNetworkPolicySpec {
  egress?: readonly api.NetworkPolicyEgressRule[];
  ingress?: readonly api.NetworkPolicyIngressRule[];
  podSelector: api.LabelSelector;
  policyTypes?: ReadonlyArray<"Egress" | "Ingress">;
}
export const NetworkPolicySpec: support.Shaped<NetworkPolicySpec> = /* @__PURE__ */ support.shaped(shapes.NetworkPolicySpec);

export interface ParentReference {
  group?: string;
  name: string;
  namespace?: string;
  resource: string;
}
export const ParentReference: support.Shaped<ParentReference> = /* @__PURE__ */ support.shaped(shapes.ParentReference);

export interface ServiceBackendPort {
  name?: string;
  number?: number;
}
export const ServiceBackendPort: support.Shaped<ServiceBackendPort> = /* @__PURE__ */ support.shaped(shapes.ServiceBackendPort);

export interface ServiceCIDRBody {
  spec?: api.ServiceCIDRSpec;
  status?: api.ServiceCIDRStatus;
}
export interface StoredServiceCIDRBody {
  spec: api.ServiceCIDRSpec;
  status: api.ServiceCIDRStatus;
}
export const ServiceCIDR: support.Kind<"networking.k8s.io/v1", "ServiceCIDR", "Cluster", StoredServiceCIDRBody, ServiceCIDRBody> =
  /* @__PURE__ */ support.kindAt("networking.k8s.io/v1", "ServiceCIDR", "servicecidrs", "Cluster");

export interface ServiceCIDRSpec {
  cidrs?: readonly string[];
}
export const ServiceCIDRSpec: support.Shaped<ServiceCIDRSpec> = /* @__PURE__ */ support.shaped(shapes.ServiceCIDRSpec);

export interface ServiceCIDRStatus {
  conditions?: readonly api.Condition[];
}
export const ServiceCIDRStatus: support.Shaped<ServiceCIDRStatus> = /* @__PURE__ */ support.shaped(shapes.ServiceCIDRStatus);
