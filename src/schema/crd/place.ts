import type { z } from "zod";
import type { OpenApiSchema, Rule } from "../open-api.ts";
import { SchemaError } from "../schema-error.ts";

/** Where in a kind a zod schema stands. */
export interface Place {
  /** As errors show it: `spec.ports[].name`. */
  readonly path: string;
  /** How many values one object can have here: infinite inside a list or map without a bound. */
  readonly times: number;
  readonly ancestors: readonly z.core.$ZodType[];
  /** The parts of built-in shapes, and the cheap rules made here, of which the author cannot be asked for bounds. */
  readonly exempt: Set<OpenApiSchema | Rule>;
}

/** An immutable field, at `names` below some value. */
export interface Pin {
  readonly names: readonly string[];
  readonly message: string | undefined;
  /** Whether it, or an object on the way to it, can be left out. */
  readonly mayBeAbsent: boolean;
}

/** What a zod schema becomes. */
export interface Field {
  readonly schema: OpenApiSchema;
  /** Whether a writer may leave it out. */
  readonly optional: boolean;
  readonly pins: readonly Pin[];
}

export type Convert = (schema: z.core.$ZodType, place: Place) => Field;

export function fieldOf(schema: OpenApiSchema, pins: readonly Pin[] = []): Field {
  return { schema, optional: false, pins };
}

export function below(place: Place, step: string, times = 1): Place {
  return { ...place, path: place.path + step, times: times === 0 ? 0 : place.times * times };
}

export function refuse(place: Pick<Place, "path">, problem: string): never {
  throw new SchemaError(place.path, problem);
}

export function addRules(schema: OpenApiSchema, rules: readonly Rule[]): OpenApiSchema {
  if (rules.length === 0) return schema;
  return { ...schema, "x-kubernetes-validations": [...(schema["x-kubernetes-validations"] ?? []), ...rules] };
}
