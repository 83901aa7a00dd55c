import { durationMs } from "trimtab";
import type { State } from "../../api/autopilot.ts";
import { errandFor, followUp } from "../errand.ts";
import type { Finding } from "../governor.ts";
import type { Action } from "../picture.ts";

const WRAPAROUND: number = 2 ** 31;

export const vacuumAged: Action<"vacuum"> = (picture, options, before) => {
  const { errand, notices } = followUp(before.errand, picture, { ok: "Vacuumed", failed: "VacuumFailed" });
  const state = { ...before, errand: options.mode === "Apply" ? errand : undefined };
  const { primary } = picture;
  const aged = primary?.reading?.aged;
  if (!primary || !aged || state.errand) return { state, findings: [], notices };

  const share = Math.floor((100 * aged.age) / WRAPAROUND);
  const evidence = `Database ${JSON.stringify(aged.database)} has an age of ${aged.age}, ${share}% of the way to wraparound`;
  const base = { evidence, waitMs: durationMs(options.window) };
  const finding: Finding<State<"vacuum">> = aged.heldBy
    ? { ...base, key: "held", reason: "VacuumBlocked", advice: `No vacuum can help until you end ${aged.heldBy}` }
    : {
        ...base,
        key: "aged",
        reason: "Vacuuming",
        remedy: `freeze the tables older than ${Math.floor(options.age / 2)}, the oldest first`,
        choice: { errand: errandFor("vacuum", primary, picture) },
      };
  return { state, findings: [finding], notices };
};
