import type { Draft } from "./draft.ts";
import type { Field } from "./field.ts";

const PRELOAD = "shared_preload_libraries";
/** They configure the other operator's own programs, or log files, which our pods do not write. */
const FOREIGN_PARAMETER: RegExp =
  /^(cnpg\.|bg_mon\.|log_(directory|filename|file_mode|rotation_|truncate_on_rotation))/i;
/** These need a client CA, a PAM service, a keytab or a pg_ident map, or are CloudNativePG's own syntax. */
const NEEDS_MORE: RegExp =
  /^\s*(local(\s+\S+){2}|host\S*(\s+\S+){3}(\s+[\d.:a-f]+)?)\s+(cert|pam|gss|sspi)(\s|$)|\s(map|clientcert)=|\$\{/;

export function carryParameters(draft: Draft, parameters: Field): void {
  for (const [name, field] of parameters.entries()) {
    if (FOREIGN_PARAMETER.test(name)) field.drop("It has no effect here.");
    else if (name !== PRELOAD) draft.set(["parameters", name], settingOf(field), field);
  }
  const preload = parameters.at(PRELOAD);
  carryLibraries(draft, preload.text()?.split(",") ?? [], preload);
}

/** YAML reads an unquoted `on` or `0.9` as something other than text. */
function settingOf(field: Field): string | undefined {
  if (typeof field.value === "boolean") return field.value ? "on" : "off";
  return typeof field.value === "number" ? String(field.value) : field.text();
}

/** Adds to the libraries that are loaded at the start. */
export function carryLibraries(draft: Draft, libraries: readonly string[], from: Field): void {
  const before = String(draft.get(["parameters", PRELOAD]) ?? "").split(",");
  const all = [...new Set([...before, ...libraries].map((name) => name.trim()))].filter(Boolean).join(",");
  if (libraries.join("").trim() === "") from.ignore("It is empty.");
  else if (draft.set(["parameters", PRELOAD], all, from) && all !== before.join(",")) {
    from.note(`It adds to ${PRELOAD}. A server starts only if its image has each library.`);
  }
}

export function carryHba(draft: Draft, lines: Field): void {
  for (const line of lines.items()) {
    const text = line.text();
    if (text && NEEDS_MORE.test(text)) line.drop("There are no client certificates, PAM, GSSAPI, maps or selectors.");
    else draft.add(["hba"], text, line);
  }
  if (draft.get(["hba"])) lines.note("A last line follows yours, and admits any role with its password over TLS.");
}
