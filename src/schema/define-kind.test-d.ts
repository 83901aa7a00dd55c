import { expectTypeOf } from "vitest";
import { defineKind, immutable, listMap, type Quantity, quantity, type StatusDraft, z } from "./index.ts";
import type { Intent, Kind, Live } from "./kind.ts";

const names = { group: "example.com", version: "v1", kind: "App" } as const;
const spec = z.object({
  image: z.string(),
  replicas: z.int().default(1),
  storage: z.object({ size: quantity(), class: immutable(z.string().optional()) }).optional(),
});
const status = z.object({ ready: z.int(), selector: z.string() });

const App = defineKind({
  ...names,
  spec,
  status,
  columns: { Size: "spec.storage.size", Ready: { condition: "Ready" }, Pods: { path: "status.ready", wide: true } },
  scale: { spec: "spec.replicas", status: "status.ready", selector: "status.selector" },
});
type App = typeof App;

expectTypeOf(App.apiVersion).toEqualTypeOf<"example.com/v1">();
expectTypeOf(App.scope).toEqualTypeOf<"Namespaced">();
expectTypeOf<Live<App>["spec"]["replicas"]>().toEqualTypeOf<number>();
expectTypeOf<Intent<App>["spec"]["replicas"]>().toEqualTypeOf<number | undefined>();
expectTypeOf<NonNullable<Live<App>["spec"]["storage"]>["size"]>().toEqualTypeOf<Quantity>();
expectTypeOf<NonNullable<Live<App>["status"]>["observedGeneration"]>().toEqualTypeOf<number | undefined>();
expectTypeOf<StatusDraft<App>>().toEqualTypeOf<{ ready?: number; selector?: string }>();
expectTypeOf<StatusDraft<Kind<"v1", "Pod">>>().toBeNever();

const Bare = defineKind({ ...names, scope: "Cluster", spec: z.object({ on: z.boolean().optional() }), status: false });
expectTypeOf(Bare.scope).toEqualTypeOf<"Cluster">();
expectTypeOf<StatusDraft<typeof Bare>>().toBeNever();
expectTypeOf<Live<typeof Bare>>().not.toHaveProperty("status");
expectTypeOf({ metadata: { name: "a" } }).toExtend<Intent<typeof Bare>>();
expectTypeOf({ metadata: { name: "a" } }).not.toExtend<Intent<App>>();

const Plain = defineKind({ ...names, spec });
expectTypeOf<NonNullable<Live<typeof Plain>["status"]>>().toHaveProperty("conditions");

// @ts-expect-error a column's path must exist
defineKind({ ...names, spec, status, columns: { Image: "spec.imgae" } });
// @ts-expect-error a column shows a scalar
defineKind({ ...names, spec, status, columns: { Storage: "spec.storage" } });
// @ts-expect-error replicas are a number
defineKind({ ...names, spec, status, scale: { spec: "spec.image", status: "status.ready" } });
// @ts-expect-error the wanted number is in the spec
defineKind({ ...names, spec, status, scale: { spec: "status.ready", status: "status.ready" } });
// @ts-expect-error a list's key is a field of its items
listMap(z.object({ name: z.string() }), "id");
