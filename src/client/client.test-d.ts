import { expectTypeOf } from "vitest";
import { ConfigMap, Deployment, Node } from "../kinds/index.ts";
import { defineKind, z } from "../schema/index.ts";
import type { Client, Intent, Kind, Live, Scale } from "./index.ts";

declare const client: Client;
declare const discovered: Kind;
const name = { name: "shop" };

const App = defineKind({
  group: "example.com",
  version: "v1",
  kind: "App",
  spec: z.object({ image: z.string(), replicas: z.int().default(1) }),
  status: z.object({ ready: z.int() }),
});

expectTypeOf(await client.get(Deployment, name)).toEqualTypeOf<Live<typeof Deployment>>();
expectTypeOf(await client.get(Deployment, name, { subresource: "status" })).toEqualTypeOf<Live<typeof Deployment>>();
expectTypeOf(await client.get(Deployment, name, { subresource: "scale" })).toEqualTypeOf<Scale>();
expectTypeOf(await client.find(Node, name)).toEqualTypeOf<Live<typeof Node> | undefined>();
expectTypeOf((await client.list(App)).items).toEqualTypeOf<Live<typeof App>[]>();
for await (const { object } of client.watch(App)) expectTypeOf(object.spec.replicas).toEqualTypeOf<number>();

await client.create(App, { metadata: name, spec: { image: "shop" } });
// @ts-expect-error: the image is required
await client.create(App, { metadata: name, spec: {} });
// @ts-expect-error: a field is misspelled
await client.create(ConfigMap, { metadata: name, dtaa: {} });
// @ts-expect-error: a new object has no status
await client.create(App, { metadata: name, spec: { image: "shop" }, status: { ready: 1 } });
// @ts-expect-error: an update needs the version that it replaces
await client.update(ConfigMap, { apiVersion: "v1", kind: "ConfigMap", metadata: name });

await client.apply(Deployment, { metadata: { ...name, uid: "1" }, spec: { replicas: 2 } });
await client.apply(App, { metadata: name, status: { ready: 1 } }, { subresource: "status" });
// @ts-expect-error: a count is a number
await client.apply(App, { metadata: name, status: { ready: "1" } });
// @ts-expect-error: a field is misspelled
await client.apply(Deployment, { metadata: name, spec: { replica: 2 } });

// @ts-expect-error: a patch is of one type
await client.patch(App, name, { merge: {}, json: [] });
// @ts-expect-error: add needs a value
await client.patch(App, name, { json: [{ op: "add", path: "/spec/image" }] });

await client.apply(discovered, { metadata: name, anything: true });
expectTypeOf(<K extends Kind>(kind: K, intent: Intent<K>) => client.apply(kind, intent)).toBeFunction();
