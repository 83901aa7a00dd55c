import { compareQuantities, type Quantity } from "trimtab";
import type { AutopilotStatus } from "../api/autopilot.ts";
import { clamp, mebibytes } from "./amounts.ts";
import { chosenParameters } from "./parameters.ts";
import type { Spec } from "./picture.ts";
import { withRequests } from "./requests.ts";

/** The part of a cluster's status that bears on its spec. */
export interface Choices {
  readonly storageSize?: Quantity | undefined;
  readonly autopilot?: AutopilotStatus | undefined;
}

/**
 * The spec that the operator carries out: the owner's, raised by the autopilot's choices within today's bounds.
 * An action that is removed takes its choices with it, but volumes keep the size that they have reached.
 */
export function effectiveSpec(declared: Spec, { storageSize: reached, autopilot: chosen = {} }: Choices): Spec {
  const { storage, replicas, resources, pool, settings } = declared.autopilot ?? {};
  const size = storage && chosen.storage?.size;
  const wanted = storage && size && (compareQuantities(size, storage.max) > 0 ? storage.max : size);
  const spec: Spec = {
    ...declared,
    storageSize: [reached, wanted].reduce<Quantity>(
      (largest, each) => (each && compareQuantities(each, largest) > 0 ? each : largest),
      declared.storageSize,
    ),
    ...(replicas && { replicas: clamp(chosen.replicas?.count ?? 0, declared.replicas, replicas.max) }),
    ...(resources && { resources: withRequests(declared, resources, chosen.resources?.requests ?? {}) }),
    ...(pool &&
      declared.pooler && {
        pooler: { ...declared.pooler, poolSize: clamp(chosen.pool?.size ?? 0, declared.pooler.poolSize, pool.max) },
      }),
  };
  if (!settings) return spec;
  const around = { spec, volumeMiB: mebibytes(reached ?? declared.storageSize), options: settings };
  const parameters = chosenParameters(around, chosen.settings ?? {});
  return Object.keys(parameters).length > 0 ? { ...spec, parameters: { ...parameters, ...declared.parameters } } : spec;
}
