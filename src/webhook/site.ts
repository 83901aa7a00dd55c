import type { Controller } from "../controller/define-controller.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import type { Selector } from "../schema/selector.ts";
import { hasVersions } from "../schema/versions.ts";
import type { Webhook } from "./define-webhook.ts";

/** What of an operator its webhooks depend on. */
export interface Host {
  readonly name: string;
  readonly group: string;
  readonly controllers: readonly Controller[];
  readonly webhooks: readonly Webhook[];
  readonly kinds: readonly CustomKind[];
}

/** Where a copy of an operator runs, and what it looks after. */
export interface Site {
  readonly namespace: string;
  /** Every namespace unless given. */
  readonly watchNamespaces?: readonly string[] | undefined;
  /** In place of `watchNamespaces`: those with these labels. */
  readonly watchNamespaceSelector?: Selector | undefined;
  /** It reconciles only the objects with these labels. */
  readonly watchSelector?: Selector | undefined;
}

export type Phase = "mutate" | "validate";

export const WEBHOOK_PORT: number = 9443;
/** Marks the namespace of every operator that serves webhooks, so that none of them waits for another to start. */
export const HOST_LABEL: string = "trimtab/serves-webhooks";
export const CONVERSION_PATH: string = "/convert";
/** Unlike `/readyz`, it does not wait for the caches, which may themselves be waiting for a webhook. */
export const SERVING_PROBE_PATH: string = "/readyz/webhooks";

export function servesWebhooks({ webhooks, kinds }: Host): boolean {
  return webhooks.length > 0 || kinds.some(hasVersions);
}

export function pathOf(phase: Phase, { name }: Pick<Webhook, "name">): string {
  return `/${phase}/${name}`;
}

/** The name of both its Service and the Secret that holds its certificates. */
export function serviceOf({ name }: Host, { namespace }: Site): { readonly namespace: string; readonly name: string } {
  return { namespace, name: `${name}-webhook` };
}

export function serviceHostOf(host: Host, site: Site): string {
  return `${serviceOf(host, site).name}.${site.namespace}.svc`;
}

/** The name of its mutating and its validating configuration. The namespace keeps two copies apart. */
export function configurationNameOf({ name }: Host, { namespace }: Site): string {
  return `${name}.${namespace}`;
}

export function accountOf({ name }: Host, { namespace }: Site): string {
  return `system:serviceaccount:${namespace}:${name}`;
}

/** Only a copy that can reach every object of a kind can tell that none is left at an old version. */
export function reachesAll(kind: CustomKind, { watchNamespaces }: Site): boolean {
  return kind.scope === "Cluster" || !watchNamespaces;
}
