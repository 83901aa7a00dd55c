// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface CertificateSigningRequestBody {
  spec: api.CertificateSigningRequestSpec;
  status?: api.CertificateSigningRequestStatus;
}
export interface StoredCertificateSigningRequestBody {
  spec: api.CertificateSigningRequestSpec;
  status: api.CertificateSigningRequestStatus;
}
export const CertificateSigningRequest: support.Kind<"certificates.k8s.io/v1", "CertificateSigningRequest", "Cluster", StoredCertificateSigningRequestBody, CertificateSigningRequestBody> =
  /* @__PURE__ */ support.kindAt("certificates.k8s.io/v1", "CertificateSigningRequest", "certificatesigningrequests", "Cluster");

export interface CertificateSigningRequestCondition {
  lastTransitionTime?: string;
  lastUpdateTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const CertificateSigningRequestCondition: support.Shaped<CertificateSigningRequestCondition> = /* @__PURE__ */ support.shaped(shapes.CertificateSigningRequestCondition);

export interface CertificateSigningRequestSpec {
  expirationSeconds?: number;
  extra?: Record<string, readonly string[]>;
  groups?: readonly string[];
  request: string;
  signerName: string;
  uid?: string;
  usages?: ReadonlyArray<"any" | "cert sign" | "client auth" | "code signing" | "content commitment" | "crl sign" | "data encipherment" | "decipher only" | "digital signature" | "email protection" | "encipher only" | "ipsec end system" | "ipsec tunnel" | "ipsec user" | "key agreement" | "key encipherment" | "microsoft sgc" | "netscape sgc" | "ocsp signing" | "s/mime" | "server auth" | "signing" | "timestamping">;
  username?: string;
}
export const CertificateSigningRequestSpec: support.Shaped<CertificateSigningRequestSpec> = /* @__PURE__ */ support.shaped(shapes.CertificateSigningRequestSpec);

export interface CertificateSigningRequestStatus {
  certificate?: string;
  conditions?: readonly api.CertificateSigningRequestCondition[];
}
export const CertificateSigningRequestStatus: support.Shaped<CertificateSigningRequestStatus> = /* @__PURE__ */ support.shaped(shapes.CertificateSigningRequestStatus);
