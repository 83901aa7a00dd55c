import type { Options, Requests } from "../api/autopilot.ts";
import { DEFAULT_RESOURCES } from "../controllers/containers.ts";
import { clamp, mebibytes, millicores } from "./amounts.ts";
import type { Spec } from "./picture.ts";

/** The two requests, with how each is read and written. */
export const RESOURCES = [
  { field: "cpuMillis", name: "cpu", title: "CPU", bound: "maxCpu", unit: "m", step: 50, read: millicores },
  { field: "memoryMiB", name: "memory", title: "memory", bound: "maxMemory", unit: "Mi", step: 64, read: mebibytes },
] as const;
export type Resource = (typeof RESOURCES)[number];

/** What a pod with these resources is sure of. Kubernetes takes a limit for a request that is missing. */
export function requestsOf(resources: Spec["resources"]): Requests {
  const { requests, limits }: NonNullable<Spec["resources"]> = resources ?? DEFAULT_RESOURCES;
  const entries = RESOURCES.flatMap(({ field, name, read }) => {
    const amount = requests?.[name] ?? limits?.[name];
    return amount === undefined ? [] : [[field, read(amount)]];
  });
  return Object.fromEntries(entries);
}

/** A request stays between the owner's own and the lower of its bound and its limit. */
export function rangeOf(resource: Resource, declared: Spec, options: Options<"resources">): [number, number] {
  const least = requestsOf(declared.resources)[resource.field] ?? 0;
  const [bound, limit] = [options[resource.bound], declared.resources?.limits?.[resource.name]];
  if (bound === undefined) return [least, least];
  return [least, clamp(resource.read(bound), least, limit === undefined ? Infinity : resource.read(limit))];
}

/** The owner's resources, the very same unless a choice raises one. */
export function withRequests(declared: Spec, options: Options<"resources">, chosen: Requests): Spec["resources"] {
  const raised = RESOURCES.flatMap((resource) => {
    const [least, most] = rangeOf(resource, declared, options);
    const amount = clamp(chosen[resource.field] ?? 0, least, most);
    return amount > least ? [[resource.name, `${amount}${resource.unit}`]] : [];
  });
  if (raised.length === 0) return declared.resources;
  const own = declared.resources ?? DEFAULT_RESOURCES;
  return { ...own, requests: { ...own.requests, ...Object.fromEntries(raised) } };
}
