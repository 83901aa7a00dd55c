import type { Crd } from "../../schema/crd/index.ts";
import type { OpenApiSchema } from "../../schema/open-api.ts";

/** Only the end of a name says what a field holds: `passwordSecretName` is a name, and `tokenTtl` a time. */
const SECRET: RegExp =
  /(password|passwd|passphrase|token|\bapi ?key|\bprivate key|\bsecret access key|\b(client|shared|signing) secret)s?$/;
/** In `secretKeys: { password: "pw" }` the string is a key of a Secret, and not its value. */
const REFERENCE: RegExp = /\b(refs?|references?|secret keys|selectors?)$/;

/** A warning for each string in a spec that is named as if it held a credential. */
export function plainSecretWarningsFor({ spec: { names, versions } }: Crd): string[] {
  const paths = versions.flatMap(({ schema }) => suspectsIn(schema.openAPIV3Schema.properties?.spec ?? {}, "spec", ""));
  return [...new Set(paths)].map(
    (path) =>
      `${names.kind} ${path} is named like a credential. Whoever can read a ${names.kind} sees it, and it is not ` +
      "encrypted as a Secret can be. Take the name of a Secret instead.",
  );
}

function suspectsIn(schema: OpenApiSchema, path: string, words: string): string[] {
  if (REFERENCE.test(words)) return [];
  if (schema.type === "string") return SECRET.test(words) && !schema.enum ? [path] : [];
  const inner = schema.items ?? schema.additionalProperties;
  if (inner) return suspectsIn(inner, path + (schema.items ? "[]" : ".*"), words);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
    // `password: { value }` holds one as much as `password` does.
    suspectsIn(field, `${path}.${name}`, name === "value" ? words : wordsIn(name)),
  );
}

function wordsIn(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_.]+/g, " ").toLowerCase();
}
