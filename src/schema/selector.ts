import { isLabelKey, isLabelValue } from "./names.ts";

export type Labels = Readonly<Record<string, string>>;

interface Requirement {
  readonly key: string;
  /** `In`, `NotIn`, `Exists` or `DoesNotExist`; in a selector of nodes also `Gt` and `Lt`. */
  readonly operator: string;
  readonly values?: readonly string[] | undefined;
}

interface StructuredSelector {
  readonly matchLabels?: Labels | undefined;
  readonly matchExpressions?: readonly Requirement[] | undefined;
}

/**
 * Picks objects by their labels: a map of labels that must all be there, `{ matchLabels, matchExpressions }`, or text
 * as `kubectl -l` takes it. An empty one matches everything. Whatever takes one throws a `RangeError` if it is invalid.
 */
export type Selector = Labels | StructuredSelector | string;

type Checked = Required<{ [Field in keyof Requirement]: NonNullable<Requirement[Field]> }>;

const MAX_TEXT_LENGTH = 65_536;
const INT64_MAX = 2n ** 63n - 1n;

/** Checks the selector once, and returns the test that the API server would apply. */
export function matcherFor(selector: Selector): (labels: Labels | undefined) => boolean {
  const requirements = requirementsOf(selector);
  return (labels) =>
    requirements.every((each) => holds(each, labels && Object.hasOwn(labels, each.key) ? labels[each.key] : undefined));
}

/** The selector as text. Order, repeats and the form it was given in do not change the result. */
export function formatSelector(selector: Selector): string {
  const terms = requirementsOf(selector).map((each) => `${each.key}\0${termFor(each)}`);
  return [...new Set(terms)]
    .sort()
    .map((term) => term.slice(term.indexOf("\0") + 1))
    .join(",");
}

/** Reads selector text such as `app=shop,tier in (web,api),!canary`. */
export function parseSelector(text: string): { readonly matchExpressions: readonly Checked[] } {
  if (text.length > MAX_TEXT_LENGTH) throw new RangeError(`A label selector has at most ${MAX_TEXT_LENGTH} characters`);
  if (text.trim() === "") return { matchExpressions: [] };
  return { matchExpressions: splitTerms(text).map((term) => checked(parseTerm(term.trim()))) };
}

/** Matches what every one of the selectors matches. */
export function allOf(...selectors: readonly Selector[]): Selector {
  return { matchExpressions: selectors.flatMap(requirementsOf) };
}

function requirementsOf(selector: Selector): readonly Checked[] {
  if (typeof selector === "string") return parseSelector(selector).matchExpressions;
  if (typeof selector !== "object" || selector === null || Array.isArray(selector)) {
    throw new RangeError(`${JSON.stringify(selector)} is not a label selector. To match everything, pass {}`);
  }
  const { matchLabels, matchExpressions } = isStructured(selector) ? selector : { matchLabels: selector };
  const equalities = Object.entries(matchLabels ?? {}).map(([key, value]) => ({
    key,
    operator: "In",
    values: [value],
  }));
  return [...equalities, ...(matchExpressions ?? [])].map(checked);
}

function isStructured(selector: Labels | StructuredSelector): selector is StructuredSelector {
  return Object.entries(selector).every(
    ([key, value]) => (key === "matchLabels" || key === "matchExpressions") && typeof value !== "string",
  );
}

function splitTerms(text: string): string[] {
  const terms: string[] = [];
  let start = 0;
  let inSet = false;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "(" || text[at] === ")") inSet = text[at] === "(";
    if (text[at] !== "," || inSet) continue;
    terms.push(text.slice(start, at));
    start = at + 1;
  }
  return [...terms, text.slice(start)];
}

function parseTerm(term: string): Requirement {
  if (term.startsWith("!")) return { key: term.slice(1).trim(), operator: "DoesNotExist" };
  const key = /^[^\s=!<>(]*/.exec(term)?.[0] ?? "";
  const rest = term.slice(key.length).trim();
  if (rest === "") return { key, operator: "Exists" };

  const [, sign, value = ""] = /^(==?|!=|<|>)(.*)$/s.exec(rest) ?? [];
  if (sign) return { key, operator: { "!=": "NotIn", "<": "Lt", ">": "Gt" }[sign] ?? "In", values: [value.trim()] };

  const [, word, list = ""] = /^(in|notin)\s*\((.*)\)$/s.exec(rest) ?? [];
  if (word)
    return { key, operator: word === "in" ? "In" : "NotIn", values: list.split(",").map((each) => each.trim()) };
  throw new RangeError(
    `Cannot read ${shown(term)} in a label selector: write key, !key, key=value, key!=value, key in (a,b) or key notin (a,b)`,
  );
}

function checked({ key, operator, values: given }: Requirement): Checked {
  const values = [...new Set(given ?? [])].sort();
  const refuse = (problem: string): never => {
    throw new RangeError(`Label selector on ${shown(key)}: ${problem}`);
  };
  const allowed = 'at most 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';
  if (typeof key !== "string" || !isLabelKey(key)) refuse(`a key is an optional "domain/" and then ${allowed}`);
  for (const value of values) {
    if (typeof value !== "string" || !isLabelValue(value))
      refuse(`the value ${shown(value)} must be text of ${allowed}`);
  }
  if (operator === "In" || operator === "NotIn") {
    if (values.length === 0) refuse(`${operator} needs at least one value`);
  } else if (operator === "Exists" || operator === "DoesNotExist") {
    if (values.length > 0) refuse(`${operator} takes no values`);
  } else if (operator === "Gt" || operator === "Lt") {
    if (values.length !== 1 || integerIn(values[0]) === undefined) refuse(`${operator} needs one whole number`);
  } else refuse(`the operator ${shown(operator)} must be In, NotIn, Exists or DoesNotExist`);
  return { key, operator, values };
}

function holds({ operator, values }: Checked, value: string | undefined): boolean {
  if (operator === "In") return value !== undefined && values.includes(value);
  if (operator === "NotIn") return value === undefined || !values.includes(value);
  if (operator === "Exists") return value !== undefined;
  if (operator === "DoesNotExist") return value === undefined;
  const [actual, bound] = [integerIn(value), integerIn(values[0])];
  return actual !== undefined && bound !== undefined && (operator === "Gt" ? actual > bound : actual < bound);
}

function termFor({ key, operator, values }: Checked): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  if (values.length === 1) return `${key}${{ NotIn: "!=", Gt: ">", Lt: "<" }[operator] ?? "="}${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(",")})`;
}

function integerIn(text: string | undefined): bigint | undefined {
  return text !== undefined && /^\d+$/.test(text) && BigInt(text) <= INT64_MAX ? BigInt(text) : undefined;
}

function shown(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value.slice(0, 320)) : String(value);
}
