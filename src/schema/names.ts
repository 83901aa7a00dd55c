const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

export const DNS_LABEL: RegExp = new RegExp(`^${LABEL}$`);
export const DNS_SUBDOMAIN: RegExp = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
const LABEL_NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

/** At most 63 lower-case letters, digits and inner dashes (RFC 1123): the name of a namespace or a container. */
export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

/** A DNS label that starts with a letter (RFC 1035): the name of a Service. */
export function isServiceName(text: string): boolean {
  return isDnsLabel(text) && /^[a-z]/.test(text);
}

/** DNS labels joined by dots, at most 253 characters: the name of most objects. */
export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && DNS_SUBDOMAIN.test(text);
}

/** Empty, or at most 63 letters, digits and inner `-`, `_` or `.`. */
export function isLabelValue(text: string): boolean {
  return text === "" || (text.length <= 63 && LABEL_NAME.test(text));
}

/** A name like a label value, with an optional DNS subdomain and slash before it. */
export function isLabelKey(text: string): boolean {
  const slash = text.indexOf("/");
  const name = text.slice(slash + 1);
  return name !== "" && isLabelValue(name) && (slash < 0 || isDnsSubdomain(text.slice(0, slash)));
}
