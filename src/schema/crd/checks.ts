import { z } from "zod";
import { MARK, type Mark } from "../mark.ts";
import type { OpenApiSchema, Rule } from "../open-api.ts";
import { celLiteral } from "./cel-text.ts";
import { goPattern } from "./go-pattern.ts";
import { addRules, type Place, refuse } from "./place.ts";

type MarkDef = { check: typeof MARK; mark: Mark };
type CheckDef = z.core.$ZodChecks["_zod"]["def"] | MarkDef | { check: "custom" | "describe" | "meta" };
type FormatDef = z.core.$ZodCheckStringFormatDef &
  Partial<Pick<z.core.$ZodURLDef, "hostname" | "protocol" | "normalize">> & { local?: boolean };

const NUMBER_FORMATS: Readonly<Record<z.core.$ZodNumberFormats, OpenApiSchema>> = {
  safeint: { type: "integer", format: "int64" },
  int32: { type: "integer", format: "int32" },
  uint32: { type: "integer", format: "int64" },
  float32: { format: "float" },
  float64: { format: "double" },
};

/** zod's string formats that the API server knows too, which gives them their type in CEL and in columns. */
const STRING_FORMATS: Readonly<Record<string, string>> = {
  date: "date",
  datetime: "date-time",
  email: "email",
  ipv4: "ipv4",
  uuid: "uuid",
};

/** A hint is a rule that only words a refusal better. It is left out where it would cost more than this. */
const MAX_HINT_COST = 200_000;

export function marksOf(schema: z.core.$ZodType): Mark[] {
  return checksOf(schema).flatMap((def) => (def.check === MARK ? [def.mark] : []));
}

/** Adds the keywords for a zod schema's checks (`.max()`, `.regex()`, `.int()`) to the schema of its bare type. */
export function withChecks(bare: OpenApiSchema, source: z.core.$ZodType, place: Place): OpenApiSchema {
  const checks = checksOf(source);
  const checked = checks.reduce((sofar, def) => withCheck(sofar, def, place), bare);
  const schema = checked.type === "string" && checked.format && !bare.format ? withoutLists(checked) : checked;
  const hints = checks.flatMap((def) => hintFor(def, schema, place));
  for (const hint of hints) place.exempt.add(hint);
  return addRules(schema, hints);
}

function checksOf(schema: z.core.$ZodType): CheckDef[] {
  const { def } = schema._zod;
  // z.int() and z.email() are a type and a check in one.
  return [...("check" in def ? [def] : []), ...(def.checks ?? []).map((check) => check._zod.def)] as CheckDef[];
}

function withCheck(schema: OpenApiSchema, def: CheckDef, place: Place): OpenApiSchema {
  switch (def.check) {
    case MARK:
      return { ...schema, ...def.mark.keywords };
    case "describe":
    case "meta":
      return schema;
    case "min_length":
      return withLength(schema, def.minimum, undefined);
    case "max_length":
      return withLength(schema, undefined, def.maximum);
    case "length_equals":
      return withLength(schema, def.length, def.length);
    case "greater_than":
      return withBound(schema, "minimum", Number(def.value), !def.inclusive);
    case "less_than":
      return withBound(schema, "maximum", Number(def.value), !def.inclusive);
    case "multiple_of":
      if (schema.multipleOf !== undefined) refuse(place, "a CRD takes one .multipleOf(). Give their common multiple");
      return { ...schema, multipleOf: Number(def.value) };
    case "number_format": {
      const [lowest, highest] = z.core.util.NUMBER_FORMAT_RANGES[def.format];
      const typed = { ...schema, ...NUMBER_FORMATS[def.format] };
      return def.format === "float64" ? typed : withBound(withBound(typed, "minimum", lowest), "maximum", highest);
    }
    case "string_format":
      return withFormat(schema, def, place);
    case "overwrite":
      return refuse(
        place,
        "the API server cannot rewrite a value, as .trim() or .toLowerCase() do. Refuse other forms with .regex()",
      );
    default:
      return refuse(
        place,
        'the API server cannot run JavaScript, as in .refine(). Write it in CEL: withRules(schema, { rule: "...", message: "..." })',
      );
  }
}

function withLength(schema: OpenApiSchema, least: number | undefined, most: number | undefined): OpenApiSchema {
  const [min, max] =
    schema.type === "array" ? (["minItems", "maxItems"] as const) : (["minLength", "maxLength"] as const);
  return {
    ...schema,
    ...(least === undefined ? {} : { [min]: Math.max(least, schema[min] ?? least) }),
    ...(most === undefined ? {} : { [max]: Math.min(most, schema[max] ?? most) }),
  };
}

function withBound(
  schema: OpenApiSchema,
  side: "minimum" | "maximum",
  value: number,
  exclusive = false,
): OpenApiSchema {
  const flag = side === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
  const sign = side === "minimum" ? 1 : -1;
  const current = schema[side] ?? -sign * Number.POSITIVE_INFINITY;
  const tighter = value === current ? exclusive && Number.isFinite(value) : sign * value > sign * current;
  return tighter ? { ...schema, [side]: value, [flag]: exclusive || undefined } : schema;
}

function withFormat(schema: OpenApiSchema, def: FormatDef, place: Place): OpenApiSchema {
  switch (def.format) {
    case "ipv6":
      return { ...schema, format: "ipv6" };
    case "cidrv6":
      return withPattern({ ...schema, format: "cidr" }, ":");
    case "url":
      return withPattern({ ...schema, format: "uri" }, urlPattern(def, place));
    case "base64":
    case "base64url":
      // Their own patterns know only the alphabet.
      return withPattern(schema, goPattern(z.regexes[def.format], place));
    case "hostname": {
      // Its lookahead only limits the length.
      const plain = new RegExp(z.regexes.hostname.source.replace(/\(\?=[^)]*\)/, ""));
      return withPattern(withLength(schema, undefined, 253), goPattern(plain, place));
    }
    case "duration":
      return refuse(place, 'the pattern of z.iso.duration() needs lookaround. Use duration(), which takes "1h30m"');
  }
  if (!def.pattern || ["credit_card", "iban"].includes(def.format)) {
    refuse(place, `the format "${def.format}" is checked by JavaScript. Use z.string() with .regex() or withRules()`);
  }
  const format = def.local ? undefined : STRING_FORMATS[def.format];
  return withPattern({ ...schema, format: format ?? schema.format }, goPattern(patternOf(def, def.pattern), place));
}

/** The server's patterns are searched for, so the `.*` that zod puts around a prefix or suffix is only noise. */
function patternOf({ format }: FormatDef, pattern: RegExp): RegExp {
  if (format === "starts_with") return new RegExp(pattern.source.replace(/\.\*$/, ""));
  return format === "ends_with" ? new RegExp(pattern.source.replace(/^\.\*/, "")) : pattern;
}

function urlPattern({ hostname, protocol = /^[a-zA-Z][a-zA-Z0-9+.-]*$/, normalize }: FormatDef, place: Place): string {
  const scheme = /^\^([^^$]*)\$$/.exec(protocol.source)?.[1];
  if (hostname || normalize || scheme === undefined) {
    refuse(place, "of a URL's options a CRD takes only an anchored protocol. Write z.url({ protocol: /^https?$/ })");
  }
  return goPattern(new RegExp(`^(${scheme})://[^\\s?#:]\\S*$`, protocol.flags), place);
}

/** The API server lets a list pass for any string that has a format. No list meets these bounds. */
function withoutLists(schema: OpenApiSchema): OpenApiSchema {
  return { ...schema, allOf: [...(schema.allOf ?? []), { minItems: 1, maxItems: 0 }] };
}

function withPattern(schema: OpenApiSchema, pattern: string): OpenApiSchema {
  if (schema.pattern === undefined) return { ...schema, pattern };
  return { ...schema, allOf: [...(schema.allOf ?? []), { pattern }] };
}

/** The server words a failed pattern as "should match" and the pattern. A rule can add the author's own message. */
function hintFor(def: CheckDef, schema: OpenApiSchema, place: Place): Rule[] {
  const length = place.times * (schema.maxLength ?? Number.POSITIVE_INFINITY);
  if (def.check === MARK) return def.mark.hint && length <= MAX_HINT_COST ? [{ ...def.mark.hint }] : [];
  if (def.check !== "string_format" || def.format !== "regex" || !def.pattern || schema.format) return [];
  const issue = { code: "invalid_format", format: "regex", input: "", path: [] };
  const said = def.error?.(issue as never);
  const message = typeof said === "string" ? said : said?.message;
  const pattern = goPattern(def.pattern, place);
  const affordable = (length * pattern.length) / 10 <= MAX_HINT_COST;
  return message && affordable ? [{ rule: `self.matches(${celLiteral(pattern)})`, message }] : [];
}
