// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface SelfSubjectReviewBody {
  status?: api.SelfSubjectReviewStatus;
}
export interface StoredSelfSubjectReviewBody {
  status: api.StoredSelfSubjectReviewStatus;
}
export const SelfSubjectReview: support.Kind<"authentication.k8s.io/v1", "SelfSubjectReview", "Cluster", StoredSelfSubjectReviewBody, SelfSubjectReviewBody> =
  /* @__PURE__ */ support.kindAt("authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews", "Cluster");

export interface SelfSubjectReviewStatus {
  userInfo?: api.UserInfo;
}
export interface StoredSelfSubjectReviewStatus {
  userInfo: api.UserInfo;
}
export const SelfSubjectReviewStatus: support.Shaped<SelfSubjectReviewStatus> = /* @__PURE__ */ support.shaped(shapes.SelfSubjectReviewStatus);

export interface TokenReviewBody {
  spec: api.TokenReviewSpec;
  status?: api.TokenReviewStatus;
}
export interface StoredTokenReviewBody {
  spec: api.TokenReviewSpec;
  status: api.StoredTokenReviewStatus;
}
export const TokenReview: support.Kind<"authentication.k8s.io/v1", "TokenReview", "Cluster", StoredTokenReviewBody, TokenReviewBody> =
  /* @__PURE__ */ support.kindAt("authentication.k8s.io/v1", "TokenReview", "tokenreviews", "Cluster");

export interface TokenReviewSpec {
  audiences?: readonly string[];
  token?: string;
}
export const TokenReviewSpec: support.Shaped<TokenReviewSpec> = /* @__PURE__ */ support.shaped(shapes.TokenReviewSpec);

export interface TokenReviewStatus {
  audiences?: readonly string[];
  authenticated?: boolean;
  error?: string;
  user?: api.UserInfo;
}
export interface StoredTokenReviewStatus {
  audiences?: readonly string[];
  authenticated?: boolean;
  error?: string;
  user: api.UserInfo;
}
export const TokenReviewStatus: support.Shaped<TokenReviewStatus> = /* @__PURE__ */ support.shaped(shapes.TokenReviewStatus);

export interface UserInfo {
  extra?: Record<string, readonly string[]>;
  groups?: readonly string[];
  uid?: string;
  username?: string;
}
export const UserInfo: support.Shaped<UserInfo> = /* @__PURE__ */ support.shaped(shapes.UserInfo);
