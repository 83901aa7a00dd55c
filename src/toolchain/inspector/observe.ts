import type { Observer, Witness } from "../../controller/observer.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { JsonObject } from "../../runtime/json.ts";
import { framesOf } from "./frames.ts";
import { objectIdOf, type Report } from "./reports.ts";
import { tapClient } from "./tap.ts";

/** The inspector's end in the operator's process: turns passes into reports. */
export function observerFor(send: (report: Report) => void, clock: Clock): Observer {
  let count = 0;
  const secret = (seen: JsonObject): void => send({ type: "secret", secret: seen });
  return (controller, reconciled, cause): Witness => {
    const pass = ++count;
    const { apiVersion, kind, metadata } = reconciled;
    const { namespace, name, generation, deletionTimestamp } = metadata;
    const object = { kind, namespace, name };
    if (apiVersion === "v1" && kind === "Secret") secret({ ...reconciled });
    const objectId = objectIdOf(apiVersion, object);
    const finalizing = deletionTimestamp !== undefined;
    send({ type: "began", pass, at: clock.now(), controller, objectId, object, generation, finalizing, cause });
    return {
      tap: (client, via) =>
        tapClient(client, {
          secret,
          wrote(write): void {
            const notes = via ? [...write.notes, `in the cluster of Secret ${via.trim()}`] : write.notes;
            send({ type: "wrote", pass, write: { ...write, notes } });
          },
        }),
      ended: (outcome, tookMs, nextInMs) =>
        send({
          type: "ended",
          pass,
          outcome: outcome.type,
          reason: "reason" in outcome ? outcome.reason : undefined,
          message: "message" in outcome ? String(outcome.message) : undefined,
          frames: "error" in outcome ? framesOf(outcome.error) : undefined,
          tookMs,
          nextInMs,
        }),
    };
  };
}
