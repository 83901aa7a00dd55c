import fc from "fast-check";
import { expect, test } from "vitest";
import { matcherFor } from "../schema/selector.ts";
import { ReadIndex } from "./read-index.ts";

const word = fc.constantFrom("a", "b");
const selector = fc.constantFrom("", "a=a", "a=b", "a=a,b=b", "a!=a", "b in (a,b)", "!a", "a,b=a");
const read = fc.oneof(
  fc.record({ type: fc.constant("get"), name: fc.record({ namespace: word, name: word }) }),
  fc.record({ type: fc.constant("list"), namespace: fc.option(word, { nil: undefined }), selector }),
  fc.record({ type: fc.constant("children"), owner: word }),
);
const entry = fc.record({ reader: fc.constantFrom("x", "y", "z"), kind: word, read, kept: fc.boolean() });
const metadata = fc.record({ namespace: word, name: word, labels: fc.dictionary(word, word) });

function concerns(read, { namespace, name, labels }, owner) {
  if (read.type === "get") return read.name.namespace === namespace && read.name.name === name;
  if (read.type === "children") return read.owner === owner;
  return (read.namespace ?? namespace) === namespace && matcherFor(read.selector)(labels);
}

test("it finds exactly the readers that trying every retained read would", () => {
  const agrees = fc.property(fc.array(entry), metadata, word, word, (entries, metadata, kind, owner) => {
    const index = new ReadIndex();
    const ids = entries.map(({ reader, kind, read }) => index.add(reader, kind, read));
    for (const reader of "xyz") {
      index.retain(reader, new Set(ids.filter((_, at) => entries[at].reader === reader && entries[at].kept)));
    }
    const expected = entries.filter((it) => it.kept && it.kind === kind && concerns(it.read, metadata, owner));
    expect(new Set(index.readersOf(kind, { metadata }, owner))).toEqual(new Set(expected.map(({ reader }) => reader)));
  });
  fc.assert(agrees, { seed: 3, numRuns: 500 });
});
