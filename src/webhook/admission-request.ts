import { deepFreeze, isJsonObject, type JsonObject, sameJson } from "../runtime/json.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import type { Admission } from "./define-webhook.ts";
import { HttpError, objectAt } from "./route.ts";

/** The `request` of an AdmissionReview, checked and frozen. */
export interface AdmissionRequest extends Pick<Admission, "operation" | "user" | "dryRun"> {
  readonly uid: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  /** On a delete, the stored object. */
  readonly object: JsonObject;
  readonly old: JsonObject | undefined;
}

export function readAdmissionRequest(kind: Kind, request: JsonObject): AdmissionRequest {
  const operation = (["create", "update", "delete"] as const).find((each) => each.toUpperCase() === request.operation);
  if (!operation) throw new HttpError(400, "request.operation must be CREATE, UPDATE or DELETE");
  const subjectAt = (field: string): JsonObject => {
    const object = objectAt(`request.${field}`, request[field]);
    objectAt(`request.${field}.metadata`, object.metadata);
    // The objects of a deleted collection come from a list, without their type.
    const typed = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    if (kindId(typed) !== kindId(kind)) throw new HttpError(400, `request.${field} must be a ${kindId(kind)}`);
    return deepFreeze(typed);
  };
  const old = operation === "create" ? undefined : subjectAt("oldObject");
  const object = old && operation === "delete" ? old : subjectAt("object");
  const { name, generateName } = objectAt("metadata", object.metadata);
  return {
    uid: String(request.uid),
    operation,
    namespace: kind.scope === "Namespaced" ? textOf(request.namespace) : undefined,
    name: textOf(name) ?? textOf(generateName),
    object,
    old,
    user: { username: "", groups: [], ...objectAt("request.userInfo", request.userInfo) },
    dryRun: request.dryRun === true,
  };
}

/**
 * Whether an update only moves finalizers or rewrites the object as it is, for the operator or for a deletion.
 * A rule that came after the object must block neither its clean-up nor its migration.
 */
export function isHousekeeping({ operation, object, old, user }: AdmissionRequest, account: string): boolean {
  if (operation !== "update" || !isJsonObject(old?.metadata) || !isJsonObject(object.metadata)) return false;
  if (user.username !== account && old.metadata.deletionTimestamp === undefined) return false;
  const { finalizers, managedFields } = old.metadata;
  return sameJson(old, { ...object, metadata: { ...object.metadata, finalizers, managedFields } });
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value.slice(0, 253) : undefined;
}
