import { readdir, readFile } from "node:fs/promises";
import { type Manifest, parseManifests } from "../../../client/manifests.ts";
import { isCustomKind } from "../../../schema/define-kind.ts";
import { type Kind, kindId } from "../../../schema/kind.ts";
import { BUILT_IN_SAMPLES } from "../templates/built-in-samples.ts";
import { SAMPLES, type Sample, sampleOf, sampleText } from "../templates/sample.ts";
import { takenPaths } from "../write-files.ts";
import type { FoundKind } from "./find-kind.ts";

/** A sample that the project has, or one to write, which then has a `text`. Nothing if no valid object is known. */
export async function sampleFor({ kind, file }: FoundKind): Promise<(Sample & { text?: string }) | undefined> {
  const existing = await existingSample(kind);
  if (existing) return existing;
  const usual = sampleOf(kind.kind);
  // A kind of the same name in another group may have that file.
  const path = [usual.path, usual.path.replace(/yaml$/, `${kind.group || "core"}.yaml`)].find(
    (each) => takenPaths(".", [each]).length === 0,
  );
  const body = file === undefined ? BUILT_IN_SAMPLES.get(kindId(kind)) : bareBody(kind);
  if (!body || !path) return undefined;
  const advice = file && !isCustomKind(kind) ? "# Fill in the fields that its CRD asks for.\n" : "";
  return { ...usual, path, text: advice + sampleText(kind.apiVersion, kind.kind, body) };
}

/** Tests serve an imported kind from a CRD that takes any object. */
function bareBody(kind: Kind): object | undefined {
  if (!isCustomKind(kind)) return {};
  return kind.definition.spec.safeParse({}).success ? { spec: {} } : undefined;
}

async function existingSample(kind: Kind): Promise<Sample | undefined> {
  const names = await readdir(SAMPLES).catch(() => []);
  for (const path of names.sort().map((name) => `${SAMPLES}/${name}`)) {
    if (!/\.(ya?ml|json)$/.test(path)) continue;
    const [object, another] = await objectsIn(path, kind);
    const { name, namespace } = object?.metadata ?? {};
    const isOfKind = object?.kind === kind.kind && apiVersionsOf(kind).includes(object.apiVersion);
    // A test puts it in a namespace of its own.
    if (isOfKind && !another && typeof name === "string" && !namespace) return { path, name };
  }
  return undefined;
}

/** A broken file stops the command only if it could be the one that is wanted. */
async function objectsIn(path: string, { kind }: Kind): Promise<Manifest[]> {
  const bytes = await readFile(path);
  try {
    return parseManifests(bytes, path);
  } catch (error) {
    if (bytes.includes(kind)) throw error;
    return [];
  }
}

function apiVersionsOf(kind: Kind): string[] {
  const others = isCustomKind(kind) ? kind.definition.versions.filter(({ served }) => served !== false) : [];
  return [kind.apiVersion, ...others.map((other) => other.kind.apiVersion)];
}
