import { defineKind, z } from "trimtab";

export const Item = defineKind({
  group: "soak.example.com",
  version: "v1",
  kind: "Item",
  /** `source` names a ConfigMap, whose value goes into the child together with `revision`. */
  spec: z.object({ revision: z.int(), source: z.string().max(63) }),
  status: z.object({ revision: z.int() }),
});
