// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.

export * from "./admissionregistration-v1.ts";
export * from "./apiextensions-v1.ts";
export * from "./apiregistration-v1.ts";
export * from "./apps-v1.ts";
export * from "./authentication-v1.ts";
export * from "./authorization-v1.ts";
export * from "./autoscaling-v1.ts";
export * from "./autoscaling-v2.ts";
export * from "./batch-v1.ts";
export * from "./certificates-v1.ts";
export * from "./coordination-v1.ts";
export * from "./core-v1.ts";
export * from "./discovery-v1.ts";
export * from "./events-v1.ts";
export * from "./flowcontrol-v1.ts";
export * from "./meta-v1.ts";
export * from "./networking-v1.ts";
export * from "./node-v1.ts";
export * from "./policy-v1.ts";
export * from "./rbac-v1.ts";
export * from "./resource-v1.ts";
export * from "./scheduling-v1.ts";
export * from "./storage-v1.ts";
