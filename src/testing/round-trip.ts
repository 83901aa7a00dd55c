import { messageOf } from "../runtime/errors.ts";
import { copyJson, isJsonObject, type JsonObject, memberOf } from "../runtime/json.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import { convertObject, hasVersions } from "../schema/versions.ts";

export interface RoundTripOptions {
  /** The same seed gives the same objects. 1 unless given. */
  readonly seed?: number;
  /** How many objects to try in each direction. 200 unless given. */
  readonly runs?: number;
  /** Values for some fields, in place of made-up ones, by a path such as `spec.ports[].name`. */
  readonly values?: Readonly<Record<string, readonly unknown[]>>;
}

/**
 * Checks that no version of a kind loses anything on its way to the stored version and back, nor the stored version on
 * its way through any other. Objects are made up from the schemas. It needs no cluster, and throws an error that names
 * the field and shows the smallest object that fails.
 *
 * @example
 * test("conversions lose nothing", () => checkRoundTrips(WebApp));
 */
export async function checkRoundTrips(kind: CustomKind, options: RoundTripOptions = {}): Promise<void> {
  if (!hasVersions(kind))
    throw new Error(`${kind.kind} ${kind.version} has no versions. Pass the kind that lists them.`);
  const { default: fc } = await import("fast-check");
  const { valuesOf } = await import("./arbitrary.ts");
  const { seed = 1, runs = 200, values = {} } = options;
  const trips = kind.definition.versions.flatMap((other) => [[other.kind, kind] as const, [kind, other.kind] as const]);
  for (const [home, away] of trips) {
    const { spec, status } = home.definition;
    const statuses = status
      ? fc.option(valuesOf(status.partial(), "status", values), { nil: undefined })
      : fc.constant(undefined);
    const bodies = fc.record({ spec: valuesOf(spec, "spec", values), status: statuses });
    const property = fc.property(bodies, (body) => problemOnTrip(kind, home, away, copyJson(body)) === undefined);
    const [body] = fc.check(property, { seed, numRuns: runs }).counterexample ?? [];
    if (!body) continue;
    const trip = `${kind.kind} ${home.version} to ${away.version} and back`;
    const problem = problemOnTrip(kind, home, away, copyJson(body));
    throw new Error(`${trip}: ${problem}\nThe object (seed ${seed}): ${JSON.stringify(body)}`);
  }
}

function problemOnTrip(storage: CustomKind, home: CustomKind, away: CustomKind, body: JsonObject): string | undefined {
  const metadata = { name: "example", namespace: home.scope === "Namespaced" ? "default" : undefined };
  try {
    const start = { apiVersion: home.apiVersion, kind: home.kind, metadata, ...body };
    const there = asServed(away, convertObject(storage, start, away.apiVersion));
    const back = asServed(home, convertObject(storage, there, home.apiVersion));
    return difference("spec", body.spec, back.spec) ?? difference("status", body.status ?? {}, back.status ?? {});
  } catch (error) {
    return messageOf(error);
  }
}

/** As the API server would keep it: without the fields that the version does not have. */
function asServed({ version, definition }: CustomKind, object: JsonObject): JsonObject {
  const parts = Object.entries({ spec: definition.spec, status: definition.status?.partial().optional() });
  const parsed = parts.map(([part, schema]) => {
    const result = schema?.safeParse(object[part]);
    const [issue] = result?.error?.issues ?? [];
    if (issue) throw new Error(`${[part, ...issue.path].join(".")} is not valid at ${version}: ${issue.message}`);
    return [part, result?.data];
  });
  return copyJson({ ...object, ...Object.fromEntries(parsed) });
}

function difference(path: string, before: unknown, after: unknown): string | undefined {
  if (before === after) return undefined;
  if (Array.isArray(before) && Array.isArray(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.map((_, index) => difference(`${path}[${index}]`, before[index], after[index])).find(Boolean);
  }
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = Object.keys({ ...before, ...after });
    return keys.map((key) => difference(`${path}.${key}`, memberOf(before, key), memberOf(after, key))).find(Boolean);
  }
  if (after === undefined) return `${path} is lost. It was ${JSON.stringify(before)}`;
  return `${path} was ${JSON.stringify(before) ?? "absent"}, and came back as ${JSON.stringify(after)}`;
}
