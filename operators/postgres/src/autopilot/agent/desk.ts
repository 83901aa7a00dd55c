import type { Live } from "trimtab";
import type { Client } from "trimtab/client";
import { Pod } from "trimtab/kinds";
import { AUTOPILOT_ANNOTATION } from "../orders.ts";
import { READINGS_ANNOTATION } from "../readings.ts";

/** Where orders come in, and readings go out. */
export interface Desk {
  readonly orders: () => string | undefined;
  readonly published: () => string | undefined;
  readonly publish: (readings: string | undefined) => Promise<void>;
}

/** The annotations of the agent's own pod. */
export function podDesk(client: Client, pod: () => Live<typeof Pod> | undefined): Desk {
  return {
    orders: () => pod()?.metadata.annotations?.[AUTOPILOT_ANNOTATION],
    published: () => pod()?.metadata.annotations?.[READINGS_ANNOTATION],
    async publish(readings) {
      const own = pod()?.metadata;
      const annotations = { [READINGS_ANNOTATION]: readings ?? null };
      if (own) await client.patch(Pod, own, { merge: { metadata: { uid: own.uid, annotations } } });
    },
  };
}
