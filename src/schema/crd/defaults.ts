import { Session } from "node:inspector";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { copyJson } from "../../runtime/json.ts";
import { type Place, refuse } from "./place.ts";

type DefaultDef = z.core.$ZodDefaultDef | z.core.$ZodPrefaultDef;

/** The value of `.default()` or `.prefault()`, with the defaults inside it filled in so that rules hold of it. */
export function defaultOf(def: DefaultDef, place: Place): unknown {
  if (isComputed(def)) {
    refuse(place, "a CRD holds one fixed default and cannot call a function. Give a value, or use .optional()");
  }
  const value = def.defaultValue;
  const result = z.safeParse(def.innerType, value);
  if (!result.success) {
    const problems = result.error.issues.map(({ path, message }) =>
      [path.join("."), message].filter(Boolean).join(": "),
    );
    refuse(place, `its default does not meet its own schema (${problems.join("; ")}). Change one of the two`);
  }
  if (result.data === null) refuse(place, "to the API server a default of null is no default. Use .optional()");
  if (!isJson(result.data))
    refuse(place, "its default is not plain JSON. Give a string, number, boolean, list or object");
  return result.data;
}

function isJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(copyJson(value), value);
  } catch {
    return false;
  }
}

/**
 * zod hides whether a default was a function behind a getter, and calling it twice would miss `() => process.env.X`.
 * Only the inspector, used here within the process and without a port, can see what the getter closes over.
 */
function isComputed(def: DefaultDef): boolean {
  const getter = Object.getOwnPropertyDescriptor(def, "defaultValue")?.get;
  if (!getter) return false;
  const session = new Session();
  const slot = "trimtabDefaultGetter";
  Reflect.set(globalThis, slot, getter);
  session.connect();
  try {
    // A session on the process's own thread answers before `post` returns.
    let computed = false;
    session.post("Runtime.evaluate", { expression: `globalThis.${slot}` }, (_error, found) => {
      const scopes = membersOf(session, found?.result).find(({ name }) => name === "[[Scopes]]");
      const [innermost] = membersOf(session, scopes?.value);
      computed = membersOf(session, innermost?.value).some(({ value }) => value?.type === "function");
    });
    return computed;
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, slot);
  }
}

interface Remote {
  readonly type: string;
  readonly objectId?: string | undefined;
}

function membersOf(session: Session, object: Remote | undefined): { name: string; value?: Remote | undefined }[] {
  let members: { name: string; value?: Remote | undefined }[] = [];
  if (!object?.objectId) return members;
  session.post("Runtime.getProperties", { objectId: object.objectId, ownProperties: true }, (_error, found) => {
    members = [...(found?.result ?? []), ...(found?.internalProperties ?? [])];
  });
  return members;
}
