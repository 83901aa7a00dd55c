import { type CrdSpec, NAMESPACE_PREFIX } from "./plan.ts";

export type Conversion = CrdSpec["conversion"];

/** The conversion webhook of a CRD as it was found, unless an earlier `trimtab dev` left it. */
export function installedConversion(found: CrdSpec | undefined): Conversion {
  const config = found?.conversion?.webhook?.clientConfig;
  const isOurs =
    config?.service?.namespace.startsWith(NAMESPACE_PREFIX) || config?.url?.startsWith("https://127.0.0.1:");
  return config && !isOurs ? found?.conversion : undefined;
}

/** A CRD whose conversion the operator is about to take over. When it stops, it puts back what it found. */
export function whileServed(wanted: CrdSpec, installed: Conversion): CrdSpec {
  return wanted.conversion && installed ? { ...wanted, conversion: installed } : wanted;
}

/**
 * A CRD that works without this operator: with the conversion webhook that it had, or else with only the stored version
 * served, which needs none. There is no such form while objects may be stored at other versions: read without
 * conversion, they would lose fields.
 */
export function atRest(wanted: CrdSpec, installed: Conversion, storedVersions: readonly string[]): CrdSpec | undefined {
  if (!wanted.conversion || installed) return whileServed(wanted, installed);
  const storage = wanted.versions.find((version) => version.storage)?.name;
  if (storedVersions.some((version) => version !== storage)) return undefined;
  const versions = wanted.versions.map((version) => ({ ...version, served: version.storage }));
  return { ...wanted, versions, conversion: { strategy: "None" } };
}
