import fc from "fast-check";
import { expect, test } from "vitest";
import { denialsIn } from "./denials.ts";

const user = "system:serviceaccount:shop-system:shop";
const word = fc.stringMatching(/^[a-z]{1,12}$/);

test("a refusal is read however often a logger has escaped it, and nothing around it is kept", () => {
  const right = fc.record({
    verb: word,
    resource: fc.oneof(
      word,
      word.map((each) => `${each}/status`),
    ),
    group: fc.constantFrom("", "apps", "db.example.com"),
    namespace: fc.option(word, { nil: undefined }),
    name: fc.option(word, { nil: undefined }),
  });
  const property = fc.property(right, fc.nat(3), fc.string(), (wanted, escapes, noise) => {
    const { verb, resource, group, namespace, name } = wanted;
    const where = namespace ? `in the namespace "${namespace}"` : "at the cluster scope";
    let line = `things ${name ? `"${name}" ` : ""}is forbidden: User "${user}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`;
    for (let count = 0; count < escapes; count++) line = JSON.stringify({ error: line });
    expect(denialsIn(`${noise}\n${line}\n${noise}\n${line}`)).toEqual([{ user, ...wanted }]);
  });
  fc.assert(property, { seed: 6 });
});

test("a sentence with anything but names in it is no refusal", () => {
  const line = (resource) =>
    `is forbidden: User "${user}" cannot get resource "${resource}" in API group "" at the cluster scope`;
  expect(denialsIn(line("pods"))).toHaveLength(1);
  for (const resource of ["*", "pods,secrets", "$(id)", "Pass word", "a".repeat(64)])
    expect(denialsIn(line(resource))).toEqual([]);
});
