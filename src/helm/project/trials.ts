import { parse } from "yaml";
import type { Manifest } from "../../client/manifests.ts";
import { decodeText } from "../../client/text.ts";
import { KUBERNETES_VERSION } from "../../local/tools/pinned.ts";
import { isJsonObject, type JsonObject, memberOf } from "../../runtime/json.ts";
import type { Chart } from "../chart/chart.ts";
import type { Helm } from "../render/program.ts";
import { RenderError, template } from "../render/template.ts";
import { scrubberFor } from "../scrub.ts";

/** The name and namespace of a trial release. What holds this text depends on the release. */
export const TRIAL: string = "trimtab-trial";
const MOST_TRIALS: number = 40;

type Path = readonly string[];

export interface Trials {
  /** What the sample gives. */
  readonly sample: readonly Manifest[];
  /** That, and what comes with the chart's switches on. */
  readonly all: readonly Manifest[];
}

/** Renders the chart with the sample's values, and with as many of its switches on as it accepts. */
export async function tryOut(helm: Helm, { files }: Chart, values: JsonObject): Promise<Trials> {
  const release = { name: TRIAL, namespace: TRIAL, isUpgrade: false, cluster: { version: KUBERNETES_VERSION } };
  const rendered = (given: JsonObject): Promise<Manifest[]> =>
    template(helm, files, { ...release, values: given }, new AbortController().signal);
  const sample = await rendered(values).catch((error: unknown) => {
    if (!(error instanceof RenderError)) throw error;
    const advice = "If it needs values, give those of a first release with --values FILE.";
    throw new Error(`Helm cannot render the chart: ${scrubberFor(values)(error.message)}\n${advice}`);
  });

  let trials = 0;
  // One switch that needs further values spoils a trial, so a failed one is halved.
  const withOn = async (switches: readonly Path[]): Promise<Manifest[]> => {
    if (switches.length === 0 || ++trials > MOST_TRIALS) return [];
    try {
      return await rendered(switches.reduce(turnedOn, values));
    } catch (error) {
      if (!(error instanceof RenderError)) throw error;
      const half = switches.length >> 1;
      return half === 0 ? [] : [...(await withOn(switches.slice(0, half))), ...(await withOn(switches.slice(half)))];
    }
  };
  const defaults: unknown = parse(decodeText(files.get("values.yaml") ?? ""), {
    uniqueKeys: false,
    logLevel: "silent",
    maxAliasCount: -1,
  });
  return { sample, all: [...sample, ...(await withOn(switchesIn(defaults, [])))] };
}

function switchesIn(value: unknown, path: Path): Path[] {
  if (value === false) return /enable|create/i.test(path.at(-1) ?? "") ? [path] : [];
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, item]) => switchesIn(item, [...path, key])) : [];
}

function turnedOn(values: JsonObject, [key = "", ...rest]: Path): JsonObject {
  const below = memberOf(values, key);
  return { ...values, [key]: rest.length === 0 || turnedOn(isJsonObject(below) ? below : {}, rest) };
}
