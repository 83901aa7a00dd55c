// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface LeaseBody {
  spec?: api.LeaseSpec;
}
export interface StoredLeaseBody {
  spec: api.LeaseSpec;
}
export const Lease: support.Kind<"coordination.k8s.io/v1", "Lease", "Namespaced", StoredLeaseBody, LeaseBody> =
  /* @__PURE__ */ support.kindAt("coordination.k8s.io/v1", "Lease", "leases", "Namespaced");

export interface LeaseSpec {
  acquireTime?: string;
  holderIdentity?: string;
  leaseDurationSeconds?: number;
  leaseTransitions?: number;
  preferredHolder?: string;
  renewTime?: string;
  strategy?: string;
}
export const LeaseSpec: support.Shaped<LeaseSpec> = /* @__PURE__ */ support.shaped(shapes.LeaseSpec);
