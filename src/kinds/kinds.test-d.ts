import { expectTypeOf } from "vitest";
import type { Crd } from "../schema/crd/index.ts";
import type { z } from "../schema/index.ts";
import type { Intent, Live } from "../schema/kind.ts";
import type { Affinity, Container, CustomResourceDefinition, Deployment, Node, Pod, Service } from "./index.ts";

type StoredPod = Live<typeof Pod>;

expectTypeOf<StoredPod["spec"]["containers"][number]["name"]>().toEqualTypeOf<string>();
expectTypeOf<StoredPod["spec"]["restartPolicy"]>().toEqualTypeOf<"Always" | "Never" | "OnFailure" | undefined>();
expectTypeOf<Live<typeof Deployment>["spec"]["template"]["spec"]>().not.toBeNullable();
expectTypeOf<StoredPod["metadata"]["namespace"]>().toEqualTypeOf<string>();
expectTypeOf<Live<typeof Node>["metadata"]["namespace"]>().toEqualTypeOf<string | undefined>();

// Part of a stored object fits where a new one wants it.
expectTypeOf<StoredPod["spec"]["containers"][number]>().toExtend<Container>();
expectTypeOf<z.output<typeof Affinity>>().toEqualTypeOf<Affinity>();
expectTypeOf<Crd>().toExtend<Intent<typeof CustomResourceDefinition>>();

({ name: "a", resources: { limits: { cpu: 2, memory: "1Gi" } } }) satisfies Container;
({ spec: { ports: [{ port: 80, targetPort: "http" }] } }) satisfies Intent<typeof Service>;
// @ts-expect-error a port's number is required
({ spec: { ports: [{ name: "http" }] } }) satisfies Intent<typeof Service>;
// @ts-expect-error not one of the enum's values
({ spec: { type: "Internal" } }) satisfies Intent<typeof Service>;
// @ts-expect-error an intent has no status
({ status: {} }) satisfies Intent<typeof Service>;
