import fc from "fast-check";
import { expect, test } from "vitest";
import { registered, stepsToRegister } from "./register.ts";
import { parseSource } from "./syntax.ts";

const IMPORT = 'import { defineOperator } from "trimtab";';
const added = { list: "controllers", name: "added", from: "./added.ts" };
const register = (text, registration = added) => registered(parseSource(text), registration);
const entry = (options) => `${IMPORT}\nexport default defineOperator(${options});\n`;

/** What an entry gives to defineOperator, found by running it. */
function optionsOf(text) {
  const body = text.replace(/^\uFEFF?import .*/gm, "").replace("export default", "return");
  return new Function("defineOperator", "a", "b", "added", body)((options) => options, "a", "b", "added");
}

test.for([
  ["{ controllers: [] }", "{ controllers: [added] }"],
  ["{ controllers: [a, ...b] as const }", "{ controllers: [a, ...b, added] as const }"],
  ['{ ...b, "controllers": [a] }', '{ ...b, "controllers": [a, added] }'],
  ['{ name: "x" }', '{ name: "x", controllers: [added] }'],
  ["{ controllers: [\n\ta, // first\n\t// b,\n] }", "{ controllers: [\n\ta, // first\n\t// b,\n\tadded,\n] }"],
  ["{ controllers: [\n  a // x, y\n] }", "{ controllers: [\n  a, // x, y\n  added\n] }"],
])("it adds to %j in the layout that is there", ([before, after]) => {
  expect(register(entry(before))).toBe(entry(after).replace("\n", '\nimport { added } from "./added.ts";\n'));
});

test("it finds an operator behind a constant, and follows the file's quotes and semicolons", () => {
  const text = "import { defineOperator } from 'trimtab' // é😀\nconst it = defineOperator({})\nexport default it\n";
  expect(register(text)).toBe(
    text.replace("😀", "😀\nimport { added } from './added.ts'").replace("{})", "{controllers: [added]})"),
  );
});

test("the group is spelt out only where it is not yet", () => {
  const keeping = { ...added, list: "webhooks", group: "example.com" };
  expect(optionsOf(register(entry("{\n  name: a\n}"), keeping))).toEqual({
    name: "a",
    webhooks: ["added"],
    group: "example.com",
  });
  expect(optionsOf(register(entry("{ group: a }"), keeping))).toEqual({ group: "a", webhooks: ["added"] });
});

test.for([
  ["the list is a variable", entry("{ controllers }")],
  ["the list is computed", entry("{ controllers: [a].filter(b) }")],
  ["the list is a getter", entry("{ get controllers() { return [a]; } }")],
  ["a spread may override the list", entry("{ controllers: [a], ...b }")],
  ["a spread may hold the list", entry("{ ...b, name: a }")],
  ["a computed key may be the list", entry("{ [a]: b }")],
  ["the options are a variable", entry("a")],
  ["the name is in use", `${entry("{ controllers: [a] }")}const added = 1;`],
  ["the operator is wrapped", `${IMPORT}\nexport default b(defineOperator({ controllers: [a] }));`],
  ["the operator is re-exported", `${IMPORT}\nexport { default } from "./other.ts";`],
])("it makes no edit when %s", ([, text]) => {
  expect(register(text)).toBeUndefined();
});

test("the steps for a person give each line", () => {
  expect(stepsToRegister("src/operator.ts", { ...added, group: "example.com" })).toEqual([
    'In src/operator.ts, add: import { added } from "./added.ts";',
    "In defineOperator, add to controllers: added",
    'In defineOperator, add: group: "example.com"',
  ]);
});

test("whatever the layout and the comments, the list gains its item and every character stays", () => {
  const filler = fc.constantFrom(" ", "\t", "\n", "\n  ", "// ], controllers: [😀 /*\n", "/* , ] } // é\n */");
  const gap = fc.array(filler, { maxLength: 3 }).map((parts) => parts.join(""));
  const shape = fc.record({
    items: fc.option(fc.array(fc.constantFrom("a", "(b)", "...[a]"), { maxLength: 3 })),
    comma: fc.constantFrom("", ","),
    gaps: fc.infiniteStream(gap),
    start: fc.constantFrom("", "\uFEFF"),
    lineEnd: fc.constantFrom("\n", "\r\n"),
  });
  const holds = fc.property(shape, ({ items, comma, gaps, start, lineEnd }) => {
    const listed = items?.flatMap((item, index) => [item, index < items.length - 1 ? "," : comma]);
    const tokens = ["{", "name", ":", '"]"', ...(listed ? [",", "controllers", ":", "[", ...listed, "]"] : []), comma];
    const options = `${tokens.map((token) => token + gaps.next().value).join("")}}`;
    const before = (start + entry(options)).replaceAll("\n", lineEnd);
    const after = register(before);

    expect(optionsOf(after)).toEqual({ name: "]", controllers: [...(optionsOf(before).controllers ?? []), "added"] });
    expect(after.split("\n").length).toBe(after.split(lineEnd).length);
    let kept = 0;
    for (const unit of after.split("")) if (unit === before[kept]) kept++;
    expect(kept).toBe(before.length);
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});
