import { isDnsSubdomain } from "../../schema/names.ts";

/** How the user names what to examine. */
export type Target =
  | { readonly type: "workload"; readonly kind: "Deployment" | "StatefulSet"; readonly name: string }
  /** A kind or an API group, in lower case. */
  | { readonly type: "api"; readonly name: string };

export function parseTarget(text: string): Target {
  const [, type, name = ""] = /^(?:([^/]*)\/)?(.*)$/s.exec(text.toLowerCase()) ?? [];
  if (isDnsSubdomain(name)) {
    if (type === undefined) return { type: "api", name };
    if (/^(deploy|deployments?(\.apps)?)$/.test(type)) return { type: "workload", kind: "Deployment", name };
    if (/^(sts|statefulsets?(\.apps)?)$/.test(type)) return { type: "workload", kind: "StatefulSet", name };
  }
  throw new RangeError("Name a kind (WebApp), an API group (example.com), deployment/NAME or statefulset/NAME.");
}
