import { isDeeperThan, isJsonObject, type JsonObject, sameJson } from "../../runtime/json.ts";
import { shorten } from "../../runtime/text.ts";
import { Concealed, diffLines } from "./diff.ts";
import type { WriteView } from "./protocol.ts";
import type { Written } from "./reports.ts";

export const MESSAGE_BYTES: number = 4000;
const MOST_LINES: number = 300;
const LINE_BYTES: number = 400;
const DEPTH_LIMIT: number = 200;
/** The write's heading says these, or the server keeps them for itself. */
const UNTOLD_METADATA: readonly string[] = [
  "name",
  "namespace",
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "managedFields",
];

/** A write as the page may see it. */
export function writeView({ before = {}, after, error, ...write }: Written, hide: (text: string) => string): WriteView {
  const { verb, kind, namespace, name, subresource } = write;
  const tooDeep = isDeeperThan([before, after], DEPTH_LIMIT);
  const lines = after && !tooDeep ? diffLines(...comparable(before, after, subresource), hide) : [];
  const unchanged = after && lines.length === 0 ? [tooDeep ? "nested too deeply to compare" : "changed nothing"] : [];
  return {
    verb,
    kind,
    namespace,
    name,
    subresource,
    notes: [...write.notes, ...unchanged],
    error: error && shorten(hide(error), MESSAGE_BYTES),
    diff: lines.slice(0, MOST_LINES).map((line) => shorten(line, LINE_BYTES)),
    moreLines: Math.max(0, lines.length - MOST_LINES),
  };
}

function comparable(before: JsonObject, after: JsonObject, subresource: string | undefined): [JsonObject, JsonObject] {
  const [{ status: oldStatus, ...old }, { status, ...now }] = [shown(before), shown(after)];
  // An object's own controller may have written the other half in between.
  if (subresource !== "status" && !sameJson(old, now)) return [old, now];
  const [was, is] = [withBriefConditions(oldStatus), withBriefConditions(status)];
  // A write that moves nothing but a timestamp is just what someone who hunts a loop wants to see.
  return sameJson(was, is) ? [{ status: oldStatus }, { status }] : [{ status: was }, { status: is }];
}

/** One line for a condition, in place of six. */
function withBriefConditions(status: unknown): unknown {
  if (!isJsonObject(status) || !Array.isArray(status.conditions)) return status;
  const brief = new Map<unknown, string>();
  for (const condition of status.conditions.filter(isJsonObject)) {
    const { type, status: value, reason, message, observedGeneration, lastTransitionTime: _, ...others } = condition;
    const generation = typeof observedGeneration === "number" ? `[generation ${observedGeneration}]` : "";
    const words = [value, reason ?? "", generation, message ?? ""];
    if (Object.keys(others).length > 0 || words.some((word) => typeof word !== "string")) return status;
    brief.set(type, words.filter(Boolean).join(" "));
  }
  return brief.size === status.conditions.length ? { ...status, conditions: Object.fromEntries(brief) } : status;
}

function shown(object: JsonObject): JsonObject {
  const { apiVersion: _, kind: __, ...rest } = conceal(object) as JsonObject;
  if (!isJsonObject(rest.metadata)) return rest;
  const metadata = without(rest.metadata, (key) => UNTOLD_METADATA.includes(key));
  // The digest of a child's intent changes with every apply, and a weak password could be guessed from it.
  const annotations = isJsonObject(metadata?.annotations)
    ? without(metadata.annotations, (key) => key.endsWith("/applied"))
    : undefined;
  return { ...rest, metadata: without({ ...metadata, annotations }, () => false) };
}

function without(map: JsonObject, drop: (key: string) => boolean): JsonObject | undefined {
  const kept = Object.entries(map).filter(([key, value]) => value !== undefined && !drop(key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Also finds a Secret that another object holds as a template. Tools copy a Secret's body into its annotations. */
function conceal(value: unknown, inSecret: boolean = false): unknown {
  if (Array.isArray(value)) return value.map((item) => conceal(item, inSecret));
  if (!isJsonObject(value)) return value;
  const isSecret = inSecret || value.kind === "Secret";
  return mapValues(value, (member, key) => {
    if (key.includes("last-applied")) return new Concealed(member);
    if (key !== "stringData" && !(isSecret && (key === "data" || key === "annotations"))) {
      return conceal(member, isSecret);
    }
    return isJsonObject(member) ? mapValues(member, (each) => new Concealed(each)) : new Concealed(member);
  });
}

function mapValues(map: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
