import { expect, test } from "vitest";
import { z } from "zod";
import { defineKind } from "./define-kind.ts";
import { convertObject } from "./versions.ts";

const names = { group: "example.com", kind: "Disk" };
const store = { policy: z.enum(["Delete", "Retain"]), size: z.int(), shared: z.boolean(), tags: z.array(z.string()) };
const V1 = defineKind({ ...names, version: "v1", spec: z.object({ store: z.object(store), replicas: z.int() }) });
const Disk = defineKind({
  ...names,
  version: "v2",
  spec: z.object({ ...store, label: z.string(), replicas: z.int() }),
  versions: [
    {
      kind: V1,
      toStorage: ({ spec: { store, replicas } }) => ({ spec: { ...store, label: `${store.size}Gi`, replicas } }),
      fromStorage: ({ spec: { label: _, replicas, ...store } }) => ({ spec: { store, replicas } }),
    },
  ],
});

test.each([
  [{ replicas: 2 }, { replicas: 2 }],
  [{}, {}],
])("converting the incomplete %j invents no value", (spec, converted) => {
  const object = { apiVersion: V1.apiVersion, kind: "Disk", metadata: {}, spec };
  expect(convertObject(Disk, object, Disk.apiVersion).spec).toEqual(converted);
});
