// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";
import type * as api from "./index.ts";
import * as shapes from "./shapes.ts";

export interface CronJobBody {
  spec?: api.CronJobSpec;
  status?: api.CronJobStatus;
}
export interface StoredCronJobBody {
  spec: api.StoredCronJobSpec;
  status: api.CronJobStatus;
}
export const CronJob: support.Kind<"batch/v1", "CronJob", "Namespaced", StoredCronJobBody, CronJobBody> =
  /* @__PURE__ */ support.kindAt("batch/v1", "CronJob", "cronjobs", "Namespaced");

export interface CronJobSpec {
  concurrencyPolicy?: "Allow" | "Forbid" | "Replace";
  failedJobsHistoryLimit?: number;
  jobTemplate: api.JobTemplateSpec;
  schedule: string;
  startingDeadlineSeconds?: number;
  successfulJobsHistoryLimit?: number;
  suspend?: boolean;
  timeZone?: string;
}
export interface StoredCronJobSpec {
  concurrencyPolicy?: "Allow" | "Forbid" | "Replace";
  failedJobsHistoryLimit?: number;
  jobTemplate: api.StoredJobTemplateSpec;
  schedule: string;
  startingDeadlineSeconds?: number;
  successfulJobsHistoryLimit?: number;
  suspend?: boolean;
  timeZone?: string;
}
export const CronJobSpec: support.Shaped<CronJobSpec> = /* @__PURE__ */ support.shaped(shapes.CronJobSpec);

export interface CronJobStatus {
  active?: readonly api.ObjectReference[];
  lastScheduleTime?: string;
  lastSuccessfulTime?: string;
}
export const CronJobStatus: support.Shaped<CronJobStatus> = /* @__PURE__ */ support.shaped(shapes.CronJobStatus);

export interface JobBody {
  spec?: api.JobSpec;
  status?: api.JobStatus;
}
export interface StoredJobBody {
  spec: api.StoredJobSpec;
  status: api.JobStatus;
}
export const Job: support.Kind<"batch/v1", "Job", "Namespaced", StoredJobBody, JobBody> =
  /* @__PURE__ */ support.kindAt("batch/v1", "Job", "jobs", "Namespaced");

export interface JobCondition {
  lastProbeTime?: string;
  lastTransitionTime?: string;
  message?: string;
  reason?: string;
  status: string;
  type: string;
}
export const JobCondition: support.Shaped<JobCondition> = /* @__PURE__ */ support.shaped(shapes.JobCondition);

export interface JobSpec {
  activeDeadlineSeconds?: number;
  backoffLimit?: number;
  backoffLimitPerIndex?: number;
  completionMode?: "Indexed" | "NonIndexed";
  completions?: number;
  managedBy?: string;
  manualSelector?: boolean;
  maxFailedIndexes?: number;
  parallelism?: number;
  podFailurePolicy?: api.PodFailurePolicy;
  podReplacementPolicy?: "Failed" | "TerminatingOrFailed";
  selector?: api.LabelSelector;
  successPolicy?: api.SuccessPolicy;
  suspend?: boolean;
  template: api.PodTemplateSpec;
  ttlSecondsAfterFinished?: number;
}
export interface StoredJobSpec {
  activeDeadlineSeconds?: number;
  backoffLimit?: number;
  backoffLimitPerIndex?: number;
  completionMode?: "Indexed" | "NonIndexed";
  completions?: number;
  managedBy?: string;
  manualSelector?: boolean;
  maxFailedIndexes?: number;
  parallelism?: number;
  podFailurePolicy?: api.PodFailurePolicy;
  podReplacementPolicy?: "Failed" | "TerminatingOrFailed";
  selector?: api.LabelSelector;
  successPolicy?: api.SuccessPolicy;
  suspend?: boolean;
  template: api.StoredPodTemplateSpec;
  ttlSecondsAfterFinished?: number;
}
export const JobSpec: support.Shaped<JobSpec> = /* @__PURE__ */ support.shaped(shapes.JobSpec);

export interface JobStatus {
  active?: number;
  completedIndexes?: string;
  completionTime?: string;
  conditions?: readonly api.JobCondition[];
  failed?: number;
  failedIndexes?: string;
  ready?: number;
  startTime?: string;
  succeeded?: number;
  terminating?: number;
  uncountedTerminatedPods?: api.UncountedTerminatedPods;
}
export const JobStatus: support.Shaped<JobStatus> = /* @__PURE__ */ support.shaped(shapes.JobStatus);

export interface JobTemplateSpec {
  metadata?: api.ObjectMeta;
  spec?: api.JobSpec;
}
export interface StoredJobTemplateSpec {
  metadata: api.ObjectMeta;
  spec: api.StoredJobSpec;
}
export const JobTemplateSpec: support.Shaped<JobTemplateSpec> = /* @__PURE__ */ support.shaped(shapes.JobTemplateSpec);

export interface PodFailurePolicy {
  rules: readonly api.PodFailurePolicyRule[];
}
export const PodFailurePolicy: support.Shaped<PodFailurePolicy> = /* @__PURE__ */ support.shaped(shapes.PodFailurePolicy);

export interface PodFailurePolicyOnExitCodesRequirement {
  containerName?: string;
  operator: "In" | "NotIn";
  values: readonly number[];
}
export const PodFailurePolicyOnExitCodesRequirement: support.Shaped<PodFailurePolicyOnExitCodesRequirement> = /* @__PURE__ */ support.shaped(shapes.PodFailurePolicyOnExitCodesRequirement);

export interface PodFailurePolicyOnPodConditionsPattern {
  status: string;
  type: string;
}
export const PodFailurePolicyOnPodConditionsPattern: support.Shaped<PodFailurePolicyOnPodConditionsPattern> = /* @__PURE__ */ support.shaped(shapes.PodFailurePolicyOnPodConditionsPattern);

export interface PodFailurePolicyRule {
  action: "Count" | "FailIndex" | "FailJob" | "Ignore";
  onExitCodes?: api.PodFailurePolicyOnExitCodesRequirement;
  onPodConditions?: readonly api.PodFailurePolicyOnPodConditionsPattern[];
}
export const PodFailurePolicyRule: support.Shaped<PodFailurePolicyRule> = /* @__PURE__ */ support.shaped(shapes.PodFailurePolicyRule);

export interface SuccessPolicy {
  rules: readonly api.SuccessPolicyRule[];
}
export const SuccessPolicy: support.Shaped<SuccessPolicy> = /* @__PURE__ */ support.shaped(shapes.SuccessPolicy);

export interface SuccessPolicyRule {
  succeededCount?: number;
  succeededIndexes?: string;
}
export const SuccessPolicyRule: support.Shaped<SuccessPolicyRule> = /* @__PURE__ */ support.shaped(shapes.SuccessPolicyRule);

export interface UncountedTerminatedPods {
  failed?: readonly string[];
  succeeded?: readonly string[];
}
export const UncountedTerminatedPods: support.Shaped<UncountedTerminatedPods> = /* @__PURE__ */ support.shaped(shapes.UncountedTerminatedPods);
