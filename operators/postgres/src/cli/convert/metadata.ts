import type { Draft } from "./draft.ts";
import type { Field } from "./field.ts";

const STORED: readonly string[] = [
  "creationTimestamp",
  "generation",
  "managedFields",
  "resourceVersion",
  "selfLink",
  "uid",
];
/** Keys that speak to the other operator, or by which a tool knows the old object as its own. */
const FOREIGN_KEY: RegExp =
  /(^|\.)(cnpg\.io|zalan\.do|zalando\.org|meta\.helm\.sh|fluxcd\.io)\/|^argocd\.argoproj\.io\/(tracking-id|instance)$/;
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Settles what names an object, and what `kubectl get` adds to it. */
export function ignoreBookkeeping(root: Field): void {
  const metadata = root.at("metadata");
  for (const field of [root.at("apiVersion"), root.at("kind"), metadata.at("name"), metadata.at("namespace")])
    field.use();
  const stored = [
    root.at("status"),
    metadata.at("annotations", LAST_APPLIED),
    ...STORED.map((key) => metadata.at(key)),
  ];
  for (const field of stored) field.ignore("It belongs to the stored object.");
}

/** The labels or annotations to keep, if there are any. */
export function keptEntries(map: Field): Record<string, string> | undefined {
  const kept = map.entries().flatMap(([key, field]): [string, string][] => {
    if (FOREIGN_KEY.test(key))
      field.drop("It belongs to the old operator, or to the tool that applied the old object.");
    const value = key === LAST_APPLIED || FOREIGN_KEY.test(key) ? undefined : field.text();
    field.use();
    return value === undefined ? [] : [[key, value]];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function carryHibernation(draft: Draft, metadata: Field): void {
  const hibernation = metadata.at("annotations", "cnpg.io/hibernation");
  if (hibernation.value === "on") draft.set(["hibernate"], true, hibernation);
}
