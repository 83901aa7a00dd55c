import { expectTypeOf } from "vitest";
import { ConfigMap, Pod, Secret } from "../kinds/index.ts";
import { defineKind, z } from "../schema/index.ts";
import type { Live } from "../schema/kind.ts";
import { defineWebhook } from "./define-webhook.ts";

defineWebhook(Pod, {
  reads: [{ kind: ConfigMap, namespaces: ["policies"] }],
  default(pod) {
    expectTypeOf(pod.metadata.name).toEqualTypeOf<string | undefined>();
    pod.spec?.containers.push({ name: "sidecar" });
    // @ts-expect-error a container has no such field
    pod.spec?.containers.push({ name: "sidecar", imago: "x" });
  },
  async validate(pod, request) {
    expectTypeOf(request.old).toEqualTypeOf<Live<typeof Pod> | undefined>();
    expectTypeOf(await request.get(ConfigMap, "a")).toEqualTypeOf<Live<typeof ConfigMap> | undefined>();
    // @ts-expect-error it is not in reads
    await request.get(Secret, "a");
    // @ts-expect-error a validator cannot change the object
    pod.metadata.name = "other";
  },
});

// @ts-expect-error a verdict is given by deny, and one that is returned would be ignored
defineWebhook(Pod, { validate: () => false });

const named = { group: "example.com", kind: "Disk" } as const;
const V1 = defineKind({ ...named, version: "v1", spec: z.object({ gigabytes: z.int() }) });
const V2 = defineKind({ ...named, version: "v2", spec: z.object({ size: z.string() }) });

const Disk = defineKind({
  ...named,
  version: "v3",
  spec: z.object({ bytes: z.int() }),
  versions: [
    {
      kind: V1,
      toStorage({ spec }) {
        expectTypeOf(spec).toEqualTypeOf<{ readonly gigabytes: number }>();
        return { spec: { bytes: spec.gigabytes * 1e9 } };
      },
      fromStorage({ spec }) {
        expectTypeOf(spec).toEqualTypeOf<{ readonly bytes: number }>();
        return { spec: { gigabytes: spec.bytes / 1e9 } };
      },
    },
    {
      kind: V2,
      // @ts-expect-error bytes is a number
      toStorage: ({ spec }) => ({ spec: { bytes: spec.size } }),
      // @ts-expect-error that is the shape of v1
      fromStorage: ({ spec }) => ({ spec: { gigabytes: spec.bytes } }),
    },
  ],
});
expectTypeOf(Disk.apiVersion).toEqualTypeOf<"example.com/v3">();
