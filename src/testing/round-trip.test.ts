import { expect, test } from "vitest";
import { Widget } from "../schema/crd/widget.fixture.ts";
import { defineKind, z } from "../schema/index.ts";
import { gatewaysIn } from "../webhook/gateway.fixture.ts";
import { checkRoundTrips } from "./round-trip.ts";

const same = ({ spec }) => ({ spec });
const kindWith = (old, current, conversions = {}) => {
  const named = { group: "example.com", kind: "Thing" };
  const kind = defineKind({ ...named, version: "v1", ...old });
  return defineKind({
    ...named,
    version: "v2",
    ...current,
    versions: [{ kind, toStorage: same, fromStorage: same, ...conversions }],
  });
};
const ports = (more) => ({ spec: z.object({ ports: z.array(z.object({ port: z.int(), ...more })) }) });
const sized = (size) => ({ spec: z.object({ size }) });

test("conversions that lose nothing pass, with every type of field", async () => {
  await checkRoundTrips(gatewaysIn("example.com").Gateway);
  const { spec, status } = Widget.definition;
  await checkRoundTrips(kindWith({ spec, status }, { spec, status }), { runs: 20 });
});

test.for([
  ["Thing v2 to v1 and back: spec.ports[0].name is lost", kindWith(ports(), ports({ name: z.string().optional() }))],
  [
    "Thing v1 to v2 and back: status.phase is lost",
    kindWith({ ...ports(), status: z.object({ phase: z.string() }) }, ports()),
  ],
  ["spec.size is not valid at v1", kindWith(sized(z.int().min(0).max(5)), sized(z.int().min(0).max(9)))],
  [
    /spec.size was \S+, and came back as/,
    kindWith(sized(z.number()), sized(z.number()), {
      toStorage: ({ spec }) => ({ spec: { size: Math.trunc(spec.size) } }),
    }),
  ],
  ["cannot be async", kindWith(ports(), ports(), { toStorage: async (old) => old })],
  ['values: { "spec.size": [...] }', kindWith(sized(z.string().regex(/^a$/).min(5)), sized(z.string()))],
])("it finds that %s", async ([message, kind]) => {
  await expect(checkRoundTrips(kind)).rejects.toThrow(message);
});

test("given values stand in for made-up ones", async () => {
  const kind = kindWith(sized(z.int().min(0).max(5)), sized(z.int().min(0).max(9)));
  await checkRoundTrips(kind, { values: { "spec.size": [1, 5] } });
});

test.for([
  [{ version: "v2" }, "v2 is there twice"],
  [{ kind: "Other" }, "v1 has the kind Other, and must have Thing"],
  [{ scope: "Cluster" }, "v1 has the scope Cluster"],
])("a version that cannot share the CRD is refused (%#)", ([old, message]) => {
  expect(() => kindWith({ ...ports(), ...old }, ports())).toThrow(message);
});
