// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface APIServiceBody {
  spec?: api.APIServiceSpec;
  status?: api.APIServiceStatus;
}
export interface StoredAPIServiceBody {
  spec: api.APIServiceSpec;
  status: api.APIServiceStatus;
}
export const APIService: support.Kind<"apiregistration.k8s.io/v1", "APIService", "Cluster", StoredAPIServiceBody, APIServiceBody> =
  /* @__PURE__ */ support.kindAt("apiregistration.k8s.io/v1", "APIService", "apiservices", "Cluster");

export interface APIServiceCondition {
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const APIServiceCondition: support.Shaped<APIServiceCondition> = /* @__PURE__ */ support.shaped(shapes.APIServiceCondition);

export interface APIServiceSpec {
  caBundle?: string;
  group?: string;
  groupPriorityMinimum: number;
  insecureSkipTLSVerify?: boolean;
  service?: api.ApiregistrationServiceReference;
  version?: string;
  versionPriority: number;
}
export const APIServiceSpec: support.Shaped<APIServiceSpec> = /* @__PURE__ */ support.shaped(shapes.APIServiceSpec);

export interface APIServiceStatus {
  conditions?: readonly api.APIServiceCondition[];
}
export const APIServiceStatus: support.Shaped<APIServiceStatus> = /* @__PURE__ */ support.shaped(shapes.APIServiceStatus);

export interface ApiregistrationServiceReference {
  name?: string;
  namespace?: string;
  port?: number;
}
export const ApiregistrationServiceReference: support.Shaped<ApiregistrationServiceReference> = /* @__PURE__ */ support.shaped(shapes.ApiregistrationServiceReference);
