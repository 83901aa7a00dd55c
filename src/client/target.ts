import type { Kind } from "../schema/kind.ts";
import { keyOf } from "../schema/object.ts";

/** A collection, an object or a subresource on the API server. */
export interface Target {
  readonly kind: Kind;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly subresource?: string | undefined;
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

const LONGEST_SEGMENT: number = 1024;

/** `text` as one segment of a path. What could be taken for another path, or for none, is refused. */
function segment(role: string, text: string, forbidden: RegExp = /[/%?]|\p{Surrogate}/u): string {
  if (typeof text !== "string" || text === "") throw new TypeError(`the ${role} is empty`);
  if (text.length > LONGEST_SEGMENT) throw new TypeError(`the ${role} is longer than ${LONGEST_SEGMENT} characters`);
  if (text === "." || text === ".." || forbidden.test(text)) {
    throw new TypeError(`the ${role} ${JSON.stringify(text)} may not be "." or "..", or hold "/", "%" or "?"`);
  }
  return encodeURIComponent(text);
}

export function groupPath(apiVersion: string): string {
  const slash = apiVersion.indexOf("/");
  const version = segment("API version", apiVersion.slice(slash + 1));
  return slash < 0 ? `/api/${version}` : `/apis/${segment("API group", apiVersion.slice(0, slash))}/${version}`;
}

export function pathOf({ kind, namespace, name, subresource }: Target): string {
  let path = groupPath(kind.apiVersion);
  if (kind.scope === "Namespaced" && namespace !== undefined) path += `/namespaces/${segment("namespace", namespace)}`;
  path += `/${segment("plural", kind.plural)}`;
  // The names of roles and bindings are free text, in which the server allows a question mark.
  const forbidden = kind.group === "rbac.authorization.k8s.io" ? /[/%]|\p{Surrogate}/u : undefined;
  if (name !== undefined) path += `/${segment("name", name, forbidden)}`;
  if (subresource !== undefined) path += `/${segment("subresource", subresource)}`;
  return path;
}

/** `?a=1&b=2`, without the parameters that are undefined or empty. */
export function queryString(query: Query = {}): string {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined && value !== "") parameters.append(key, String(value));
  }
  return parameters.size > 0 ? `?${parameters}` : "";
}

/** `secrets in prod`, `Secret prod/db` or `status of Deployment prod/shop`. */
export function describeTarget({ kind, namespace, name, subresource }: Target): string {
  const within = kind.scope === "Namespaced" ? namespace : undefined;
  const subject = !name
    ? `${name === undefined ? kind.plural : kind.kind}${within ? ` in ${within}` : ""}`
    : `${kind.kind} ${keyOf({ namespace: within, name })}`;
  return (subresource ? `${subresource} of ${subject}` : subject).slice(0, 400);
}
