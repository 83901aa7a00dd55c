import type { Subject } from "../protocol.ts";

export function nameOf({ namespace, name }: Subject): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** Whether every word of the filter is somewhere in the object's kind, namespace or name. */
export function matches(subject: Subject, filter: string): boolean {
  const text = `${subject.kind} ${nameOf(subject)}`.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function timeOf(at: number): string {
  const date = new Date(at);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

export function durationOf(ms: number): string {
  if (ms < 1) return "<1 ms";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export function countOf(shown: number, all: number): string {
  return shown === all ? String(all) : `${shown} of ${all}`;
}
