import { type Duration, durationMs } from "../schema/duration.ts";
import { isDnsLabel, isDnsSubdomain } from "../schema/names.ts";
import { leaseNameFor, type Scope } from "./scope.ts";

export interface ElectionOptions {
  /** The Lease's name. Unless given it is the operator's, with a hash of its scope if that is narrowed. */
  readonly id?: string | undefined;
  /** The operator's namespace unless given. */
  readonly namespace?: string | undefined;
  /** How long standbys wait for a silent leader, in whole seconds. 15 unless given. */
  readonly leaseDuration?: Duration | undefined;
}

export function leaseFor(
  operator: string,
  operatorNamespace: string,
  scope: Scope,
  { id = leaseNameFor(operator, scope), namespace = operatorNamespace, leaseDuration = "15s" }: ElectionOptions,
): { readonly namespace: string; readonly name: string; readonly leaseSeconds: number } {
  const leaseSeconds = durationMs(leaseDuration) / 1000;
  if (!Number.isInteger(leaseSeconds) || leaseSeconds < 1) {
    throw new RangeError(`A lease lasts a whole number of seconds, at least 1, not ${leaseDuration}`);
  }
  if (!isDnsSubdomain(id)) throw new RangeError(`${JSON.stringify(id)} cannot be the name of a Lease`);
  if (!isDnsLabel(namespace)) throw new RangeError(`${JSON.stringify(namespace)} cannot be the name of a namespace`);
  return { namespace, name: id, leaseSeconds };
}
