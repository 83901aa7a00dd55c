import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf } from "../../runtime/errors.ts";
import { parseDocuments } from "../documents.ts";
import { ConfigError } from "../errors.ts";
import { Section } from "./section.ts";

/** One kubeconfig, or several merged. Entries are checked only when they are used. */
export interface Kubeconfig {
  readonly source: string;
  readonly currentContext: string | undefined;
  readonly clusters: ReadonlyMap<string, Section>;
  readonly users: ReadonlyMap<string, Section>;
  readonly contexts: ReadonlyMap<string, Section>;
}

/** `dir` is the folder for relative paths. Without one, the text may name no file and no program. */
export function parseKubeconfig(content: string | Uint8Array, source: string, dir: string | undefined): Kubeconfig {
  const root = new Section(onlyDocument(content, source), source, dir);
  const kind = root.text("kind") ?? "Config";
  if (kind !== "Config") throw root.error(`this is not a kubeconfig: its kind must be Config`);
  const named = (role: string): Map<string, Section> => {
    const entries = new Map<string, Section>();
    for (const item of root.sections(`${role}s`)) {
      const name = item.text("name") ?? "";
      if (entries.has(name)) throw root.error(`two ${role}s are named "${name}"`);
      entries.set(name, item.section(role, `${role} "${name}" in ${source}`));
    }
    return entries;
  };
  const currentContext = root.text("current-context");
  return { source, currentContext, clusters: named("cluster"), users: named("user"), contexts: named("context") };
}

/** Merges files as kubectl does: the first to define a name, or the current context, wins it whole. */
export async function readKubeconfigs(paths: readonly string[]): Promise<Kubeconfig> {
  const configs: Kubeconfig[] = [];
  for (const path of paths) {
    const content = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      throw new ConfigError(`cannot read the kubeconfig ${path} (${error.code})`);
    });
    configs.push(parseKubeconfig(content, path, dirname(resolve(path))));
  }
  const merged = (part: "clusters" | "users" | "contexts"): Map<string, Section> =>
    new Map(configs.toReversed().flatMap((config) => [...config[part]]));
  return {
    source: paths.join(", "),
    currentContext: configs.find((config) => config.currentContext)?.currentContext,
    clusters: merged("clusters"),
    users: merged("users"),
    contexts: merged("contexts"),
  };
}

function onlyDocument(content: string | Uint8Array, source: string): unknown {
  try {
    const [first, second] = parseDocuments(content, source);
    if (!second) return first?.value;
    throw new Error(
      `${source}:${second.line}: a kubeconfig is one document. To merge several, list them in KUBECONFIG`,
    );
  } catch (error) {
    throw new ConfigError(messageOf(error));
  }
}
