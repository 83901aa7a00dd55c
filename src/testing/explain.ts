import { inspect } from "node:util";
import type { Client } from "../client/index.ts";
import { CoreEvent, Pod } from "../kinds/index.ts";
import type { Operator } from "../operator/define-operator.ts";
import { messageOf } from "../runtime/errors.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { type Condition, type KubernetesObject, keyOf } from "../schema/object.ts";
import type { LogLine } from "./operator-under-test.ts";

const MOST_OBJECTS_OF_A_KIND: number = 10;
const MOST_EVENTS: number = 15;
const MOST_LOG_LINES: number = 20;

type Described = KubernetesObject & { readonly status?: { readonly conditions?: readonly Partial<Condition>[] } };

/** What one would look up by hand after a test timed out. It shows no object's data, and so no Secret's. */
export async function explain(
  client: Client,
  { controllers }: Operator,
  namespace: string | undefined,
  logs: readonly LogLine[],
): Promise<string> {
  const declared = controllers.flatMap(({ primary, owns, reads, writes }) => [primary, ...owns, ...reads, ...writes]);
  const kinds = new Map([...declared.map(({ kind }) => kind), Pod].map((kind) => [kindId(kind), kind]));
  const objects = await Promise.all([...kinds.values()].map((kind) => objectLines(client, kind, namespace)));
  return [
    section(`Objects in ${namespace ?? "all namespaces"}`, objects.flat()),
    section("Latest Events", await eventLines(client, namespace).catch((error: unknown) => [messageOf(error)])),
    section("The operator's last log lines", logs.slice(-MOST_LOG_LINES).map(logText)),
  ].join("\n");
}

function section(title: string, lines: readonly string[]): string {
  return [`\n${title}:`, ...(lines.length > 0 ? lines : ["(none)"])].join("\n  ");
}

async function objectLines(client: Client, kind: Kind, namespace: string | undefined): Promise<string[]> {
  let items: Described[];
  try {
    ({ items } = await client.list(kind, kind.scope === "Namespaced" ? { namespace } : {}));
  } catch (error) {
    return [`${kind.kind}: ${messageOf(error)}`];
  }
  const newest = items.toSorted((a, b) => b.metadata.creationTimestamp.localeCompare(a.metadata.creationTimestamp));
  const lines = newest.slice(0, MOST_OBJECTS_OF_A_KIND).flatMap(({ metadata, status }) => {
    const deleting = metadata.deletionTimestamp ? ` (being deleted; finalizers: ${metadata.finalizers ?? "none"})` : "";
    const conditions = (status?.conditions ?? []).map(({ type, status, reason, message }) =>
      [`  ${type}=${status}`, reason, message].filter(Boolean).join("  "),
    );
    return [`${kind.kind} ${namespace ? metadata.name : keyOf(metadata)}${deleting}`, ...conditions];
  });
  const more = items.length - MOST_OBJECTS_OF_A_KIND;
  return more > 0 ? [...lines, `${kind.kind}: ${more} more`] : lines;
}

async function eventLines(client: Client, namespace: string | undefined): Promise<string[]> {
  const { items } = await client.list(CoreEvent, { namespace });
  return items
    .map((event) => ({
      at: Date.parse(event.series?.lastObservedTime ?? event.lastTimestamp ?? event.metadata.creationTimestamp),
      line: `${event.type} ${event.involvedObject.kind} ${event.involvedObject.name}  ${event.reason}  ${event.message}`,
    }))
    .sort((a, b) => a.at - b.at)
    .slice(-MOST_EVENTS)
    .map(({ line }) => line);
}

function logText({ level, message, fields }: LogLine): string {
  const pairs = Object.entries(fields).map(
    ([key, value]) => `${key}=${value instanceof Error ? messageOf(value) : inspect(value, { breakLength: Infinity })}`,
  );
  return [level, message, ...pairs].join("  ");
}
