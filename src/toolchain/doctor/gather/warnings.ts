import { CoreEvent } from "../../../kinds/index.ts";
import type { Live } from "../../../schema/kind.ts";
import { cluesInRefusal, missingSourceIn } from "../facts/clues.ts";
import { denialsIn } from "../facts/denials.ts";
import type { Warning } from "../facts/examination.ts";
import { groupOf } from "../facts/workload.ts";
import type { Reader } from "./reader.ts";

const WRITE_LOOP: RegExp =
  /^(\w+ \S+) is rewritten again and again: ((?:the manager|this controller|something keeps|the writes) .*)$/;

/** The warning Events that say something that the doctor understands. */
export async function readWarnings(reader: Reader): Promise<Warning[]> {
  const warnings: Warning[] = [];
  const scan = { checks: ["missing-rbac", "thrashing"], fieldSelector: "type=Warning", mayStop: true } as const;
  await reader.scan(CoreEvent, scan, (event) => {
    const warning = warningOf(event);
    if (warning.writeLoop || warning.denials.length + warning.clues.length > 0) warnings.push(warning);
  });
  return warnings;
}

function warningOf(event: Live<typeof CoreEvent>): Warning {
  const { reason, message = "", series, lastTimestamp, eventTime, metadata } = event;
  const { apiVersion = "", kind = "", namespace, name = "" } = event.involvedObject;
  const [, object, explanation = ""] = (reason === "WriteLoop" && WRITE_LOOP.exec(message)) || [];
  const missing = reason === "FailedMount" && missingSourceIn(message);
  return {
    about: { group: groupOf(apiVersion), kind, namespace, name },
    at: Date.parse(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp),
    reporter: event.reportingComponent ?? "",
    instance: event.reportingInstance ?? "",
    denials: denialsIn(message),
    writeLoop: object === undefined ? undefined : { object, explanation },
    clues: missing ? [`the ${missing} does not exist`] : reason === "FailedCreate" ? cluesInRefusal(message) : [],
  };
}
