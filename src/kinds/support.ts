// All that generated kinds import.
export type { IntOrString } from "../schema/fields.ts";
export { type Kind, kindAt } from "../schema/kind.ts";
export type { OpenApiSchema } from "../schema/open-api.ts";
export type { Quantity } from "../schema/quantity.ts";
export { intOrStringShape, quantityShape, type Shaped, shaped } from "../schema/shape.ts";
