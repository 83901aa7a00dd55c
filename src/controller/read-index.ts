import { Multimap } from "../runtime/multimap.ts";
import { type KubernetesObject, keyOf, type ObjectName } from "../schema/object.ts";
import { formatSelector, matcherFor, parseSelector, type Selector } from "../schema/selector.ts";

/** A question that a pass asked about one kind. */
export type Read =
  | { readonly type: "get"; readonly name: ObjectName }
  | { readonly type: "list"; readonly namespace: string | undefined; readonly selector: Selector }
  | { readonly type: "children"; readonly owner: string };

interface Question {
  readonly kind: string;
  readonly bucket: string;
  readonly matches: ((labels: KubernetesObject["metadata"]["labels"]) => boolean) | undefined;
  readonly readers: Set<string>;
}

/**
 * Remembers which objects' passes read what, to find those that a change concerns.
 * A list is filed under one label that its selector demands, so a change never tries every selector.
 */
export class ReadIndex {
  readonly #questions: Map<string, Question> = new Map();
  readonly #buckets: Multimap<string, Question> = new Multimap();
  readonly #byReader: Multimap<string, string> = new Multimap();
  readonly #countByKind: Map<string, number> = new Map();

  /** Returns the read's id, for `retain`. */
  add(reader: string, kind: string, read: Read): string {
    const selector = read.type === "list" ? formatSelector(read.selector) : "";
    const place = `${kind} ${placeOf(read)}`;
    const id = selector ? `${place} ${selector}` : place;
    let question = this.#questions.get(id);
    if (!question) {
      const bucket = place + demandedLabel(selector);
      question = { kind, bucket, matches: selector ? matcherFor(selector) : undefined, readers: new Set() };
      this.#questions.set(id, question);
      this.#buckets.add(bucket, question);
      this.#count(kind, 1);
    }
    question.readers.add(reader);
    this.#byReader.add(reader, id);
    return id;
  }

  /** Forgets every read of this reader but those given. */
  retain(reader: string, ids?: ReadonlySet<string>): void {
    for (const id of this.#byReader.get(reader)) {
      const question = this.#questions.get(id);
      if (!question || ids?.has(id)) continue;
      this.#byReader.delete(reader, id);
      question.readers.delete(reader);
      if (question.readers.size > 0) continue;
      this.#questions.delete(id);
      this.#buckets.delete(question.bucket, question);
      this.#count(question.kind, -1);
    }
  }

  /** Those with a read whose answer holds this object, or would. */
  *readersOf(kind: string, { metadata }: KubernetesObject, owner: string | undefined): Iterable<string> {
    if (!this.#countByKind.get(kind)) return;
    const labels = ["", ...Object.entries(metadata.labels ?? {}).map(([key, value]) => ` ${key}=${value}`)];
    const buckets = [`${kind} named ${keyOf(metadata)}`, `${kind} under ${owner ?? ""}`];
    for (const namespace of metadata.namespace ? ["*", metadata.namespace] : ["*"]) {
      for (const label of labels) buckets.push(`${kind} in ${namespace}${label}`);
    }
    for (const bucket of buckets) {
      for (const { matches, readers } of this.#buckets.get(bucket)) {
        if (!matches || matches(metadata.labels)) yield* readers;
      }
    }
  }

  #count(kind: string, step: number): void {
    this.#countByKind.set(kind, (this.#countByKind.get(kind) ?? 0) + step);
  }
}

function placeOf(read: Read): string {
  if (read.type === "get") return `named ${keyOf(read.name)}`;
  return read.type === "list" ? `in ${read.namespace ?? "*"}` : `under ${read.owner}`;
}

function demandedLabel(selector: string): string {
  const demanded = parseSelector(selector).matchExpressions.filter(
    ({ operator, values }) => operator === "In" && values.length === 1,
  );
  // Of the usual labels, the instance tells objects apart best, and the name of the application worst.
  const best = demanded.find(({ key }) => /instance|cluster|owner/.test(key)) ?? demanded[0];
  return best ? ` ${best.key}=${best.values[0]}` : "";
}
