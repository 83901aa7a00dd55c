import { defineKind, z } from "../schema/index.ts";

const port = z.int().min(1).max(65_535);
const host = z.string().regex(/^[a-z]{1,20}$/);

/** A kind at two versions. Each test file gives a group of its own, since a CRD has one conversion webhook. */
export function gatewaysIn(group: string) {
  const V1 = defineKind({
    group,
    version: "v1",
    kind: "Gateway",
    spec: z.object({ upstream: z.object({ host, port }), note: z.string().max(20).optional() }),
    status: z.object({ seen: z.string() }),
  });
  const retries = `${group}/retries`;
  const Gateway = defineKind({
    group,
    version: "v2",
    kind: "Gateway",
    spec: z.object({ host, port, note: z.string().max(20).optional(), retries: z.int().min(0).max(9).optional() }),
    status: z.object({ seen: z.string() }),
    versions: [
      {
        kind: V1,
        deprecated: "Use v2",
        toStorage({ metadata, spec: { upstream, note } }) {
          const kept = metadata.annotations?.[retries];
          const spec = { host: upstream.host, port: upstream.port, note, retries: kept ? Number(kept) : undefined };
          return { metadata: { annotations: { [retries]: undefined } }, spec };
        },
        fromStorage: ({ spec }) => ({
          metadata: { annotations: { [retries]: spec.retries?.toString() } },
          spec: { upstream: { host: spec.host, port: spec.port }, note: spec.note },
        }),
      },
    ],
  });
  return { V1, Gateway };
}
