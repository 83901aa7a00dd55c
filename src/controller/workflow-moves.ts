import type { Run } from "./workflow-record.ts";

/** What the moves need to know of a step. */
export interface Stop {
  readonly name: string;
  readonly pointOfNoReturn?: boolean | undefined;
  readonly undo?: unknown;
}

const MESSAGE_LENGTH: number = 1024;

/** The run once its step has completed: at the next step, or at its end. */
export function forward(run: Run, steps: readonly Stop[], now: Date): Run {
  const completed = run.step === undefined ? [] : [...run.completed, run.step];
  const next = steps[completed.length];
  return {
    ...at(run, next?.name, completed, now),
    phase: next ? "Running" : "Succeeded",
    committed: run.committed || next?.pointOfNoReturn || undefined,
  };
}

/** The run turned round. The step that it was at may have done part of its work, so that is undone too. */
export function turnBack(run: Run, steps: readonly Stop[], now: Date, failure?: Run["failure"]): Run {
  const begun = run.step === undefined ? run.completed : [...run.completed, run.step];
  const kept = failure && { ...failure, message: failure.message.slice(0, MESSAGE_LENGTH) };
  return backward({ ...run, completed: begun, failure: kept }, steps, now);
}

/** The run once its step has been undone: at the last earlier step that has an undo, or at its end. */
export function backward(run: Run, steps: readonly Stop[], now: Date): Run {
  const undoable = run.completed.map((name) => steps.some((step) => step.name === name && step.undo));
  const index = undoable.lastIndexOf(true);
  if (index < 0) return { ...at(run, undefined, [], now), phase: run.failure ? "Failed" : "Cancelled" };
  return { ...at(run, run.completed[index], run.completed.slice(0, index), now), phase: "Undoing" };
}

/** Both the operator that began the steps and this one must hold them to be reversible. */
export function canTurnBack(run: Run, steps: readonly Stop[]): boolean {
  const begun = steps.slice(0, run.completed.length + 1);
  return run.phase === "Running" && !run.committed && !begun.some((step) => step.pointOfNoReturn);
}

function at(run: Run, step: string | undefined, completed: readonly string[], now: Date): Run {
  return { ...run, step, completed, since: now.toISOString(), lastTry: undefined };
}
