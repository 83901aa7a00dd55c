import { isDnsLabel } from "../../../schema/names.ts";
import { formatSelector } from "../../../schema/selector.ts";
import { type Flag, flagsOf, type Workload } from "./workload.ts";

/** Where a list of namespaces is set. */
export type Setting =
  | { readonly type: "flag"; readonly flag: Flag; readonly takesList: boolean }
  | { readonly type: "variable"; readonly container: string; readonly name: string };

/** What a workload's template says that it watches. What the template does not show counts as everything. */
export interface Scope {
  readonly namespaces?: { readonly names: readonly string[]; readonly setting: Setting } | undefined;
  readonly namespaceSelector?: string | undefined;
  readonly selector?: string | undefined;
}

export function scopeOf(workload: Workload): Scope {
  return {
    namespaces: namespacesOf(workload),
    namespaceSelector: selectorOf(workload, /^--watch-namespace-selector$/),
    selector: selectorOf(workload, /^--watch-(label-)?selector$/),
  };
}

function namespacesOf(workload: Workload): Scope["namespaces"] {
  // To other programs, --namespace is as often their own.
  const isKopf = workload.programs.some(({ command, args }) =>
    [...command, ...args].some((word) => /\bkopf$/.test(word)),
  );
  const flags = flagsOf(workload, isKopf ? /^(-n|--namespace)$/ : /^--watch-namespaces?$/);
  const flag = flags.at(-1);
  if (flag) return listed(flags.map(({ value }) => value).join(), { type: "flag", flag, takesList: !isKopf });
  for (const { name: container, env } of workload.programs) {
    const name = ["WATCH_NAMESPACE", "WATCH_NAMESPACES"].find((each) => env.has(each));
    if (name) return listed(env.get(name) ?? "", { type: "variable", container, name });
  }
  return undefined;
}

function listed(text: string, setting: Setting): Scope["namespaces"] {
  const names = text.split(",").map((name) => name.trim());
  return names.every(isDnsLabel) ? { names, setting } : undefined;
}

function selectorOf(workload: Workload, name: RegExp): string | undefined {
  try {
    return formatSelector(flagsOf(workload, name).at(-1)?.value ?? "") || undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
