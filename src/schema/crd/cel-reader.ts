import { parse } from "@bufbuild/cel";
import { messageOf } from "../../runtime/errors.ts";
import type { OpenApiSchema } from "../open-api.ts";
import { celName, codeOf } from "./cel-text.ts";
import { refuse } from "./place.ts";

type Expr = NonNullable<ReturnType<typeof parse>["expr"]>;
type Call = Extract<Expr["exprKind"], { case: "callExpr" }>["value"];

/** A field that an expression evaluates to. */
export interface Reached {
  readonly path: string;
  readonly schema: OpenApiSchema;
}

/** Variables, and the field that each holds where that is known. */
type Scope = ReadonlyMap<string, Reached | undefined>;

interface Reading {
  readonly fail: (problem: string) => never;
  /** The fields whose size the cost of the expression grows with. */
  readonly walked: Reached[];
  /** Whether this part runs many times for one object. */
  readonly repeated: boolean;
}

const TYPE_NAMES = [
  "bool",
  "bytes",
  "double",
  "dyn",
  "google",
  "int",
  "list",
  "map",
  "null_type",
  "string",
  "type",
  "uint",
];
const PASS_THROUGH = ["dyn", "or", "orValue", "value"];
const CONSTANT_COST = ["size", "type", "hasValue", "_?_:_", "_&&_", "_||_", "!_", "@not_strictly_false"];
/** Kubernetes' macros that the parser takes for calls, with how many variables each binds. */
const MACROS: ReadonlyMap<string, number> = new Map([
  ...["all", "exists", "existsOne", "exists_one"].map((name) => [name, 2] as const),
  ...["transformList", "transformMap", "transformMapEntry"].map((name) => [name, 2] as const),
  ...["sortBy", "optMap", "optFlatMap"].map((name) => [name, 1] as const),
]);

/**
 * Parses an expression that stands on `self`, checks the fields that it names, and returns those that it walks
 * from end to end. Types and functions are left for the API server to check.
 */
export function fieldsWalkedBy(expression: string, self: Reached, repeated: boolean): Reached[] {
  const fail = (problem: string): never => refuse(self, `in the CEL \`${expression.trim()}\`, ${problem}`);
  const reading: Reading = { fail, walked: [], repeated };
  let tree: Expr | undefined;
  try {
    // The parser lacks optional syntax (`a.?b`, `a[?0]`), which names the same fields as the plain forms.
    tree = parse(codeOf(expression).replace(/(?<=[.[{,]\s*)\?/g, " ")).expr;
  } catch (error) {
    fail(`there is a syntax error at ${messageOf(error).replace("<input>:", "")}`);
  }
  read(
    tree,
    new Map([
      ["self", self],
      ["oldSelf", self],
    ]),
    reading,
  );
  return reading.walked;
}

function read(expr: Expr | undefined, scope: Scope, reading: Reading): Reached | undefined {
  const node = expr?.exprKind;
  switch (node?.case) {
    case "identExpr": {
      const { name } = node.value;
      if (!scope.has(name) && !TYPE_NAMES.includes(name))
        reading.fail(`${name} is unknown. Fields start at self: self.${name}`);
      return scope.get(name);
    }
    case "selectExpr": {
      const owner = read(node.value.operand, scope, reading);
      const field = owner && fieldOn(owner, node.value.field, reading);
      return node.value.testOnly ? undefined : field;
    }
    case "callExpr":
      return readCall(node.value, scope, reading);
    case "listExpr":
      for (const element of node.value.elements) read(element, scope, reading);
      return undefined;
    case "structExpr":
      for (const { keyKind, value } of node.value.entries) {
        if (keyKind.case === "mapKey") read(keyKind.value, scope, reading);
        read(value, scope, reading);
      }
      return undefined;
    case "comprehensionExpr": {
      const { iterRange, iterVar, accuVar, loopStep } = node.value;
      const range = read(iterRange, scope, reading);
      if (range) reading.walked.push(range);
      const item = range?.schema.items && elementOf(range);
      read(loopStep, new Map([...scope, [iterVar, item], [accuVar, undefined]]), { ...reading, repeated: true });
      return undefined;
    }
    default:
      return undefined;
  }
}

function readCall({ function: name, target, args }: Call, scope: Scope, reading: Reading): Reached | undefined {
  // In `sets.contains(a, b)` the target is part of the function's name.
  const library = target?.exprKind.case === "identExpr" && !scope.has(target.exprKind.value.name);
  const receiver = library ? undefined : read(target, scope, reading);

  const bound = MACROS.get(name);
  if (target && bound && args.length > bound) {
    const loops = !name.startsWith("opt");
    if (receiver && loops) reading.walked.push(receiver);
    const names = args
      .slice(0, bound)
      .map(({ exprKind }) => (exprKind.case === "identExpr" ? exprKind.value.name : ""));
    const inner = new Map([...scope, ...names.map((each) => [each, undefined] as const)]);
    inner.set(names.at(-1) ?? "", loops ? receiver && elementOf(receiver) : receiver);
    for (const body of args.slice(bound)) read(body, inner, { ...reading, repeated: reading.repeated || loops });
    return undefined;
  }

  const values = args.map((arg) => read(arg, scope, reading));
  const [left, right] = values;
  if ((name === "quantity" || name === "isQuantity") && left?.schema["x-kubernetes-int-or-string"]) {
    reading.fail(`${left.path} may be an integer, on which ${name}() fails. Write ${name}(string(...))`);
  }
  if (name === "_+_") for (const arg of args) checkJoined(arg, scope, reading);
  if (PASS_THROUGH.includes(name)) return receiver ?? left;
  if (name === "_[_]") return left && elementOf(left);
  let walked = [receiver, ...values];
  if (CONSTANT_COST.includes(name)) walked = [];
  else if (name === "startsWith" || name === "endsWith") walked = values;
  else if (name === "@in") walked = right?.schema.items ? [right] : [];
  // A comparison stops at the shorter side, and one comparison of even the largest values is within the budget.
  else if (/^_[=!<>]=?_$/.test(name)) walked = reading.repeated && left && right ? values : [];
  reading.walked.push(...walked.flatMap((each) => each ?? []));
  return undefined;
}

/** The server cannot tell how long `string(x)` is, unless x is an int-or-string, and prices joining it as endless. */
function checkJoined({ exprKind: node }: Expr, scope: Scope, reading: Reading): void {
  if (node.case !== "callExpr" || node.value.function !== "string") return;
  const field = read(node.value.args[0], scope, { ...reading, walked: [] });
  if (field?.schema.type) {
    reading.fail(`the API server cannot price + with string() of ${field.path}. Write 'is %s'.format([...]) instead`);
  }
}

function elementOf({ path, schema }: Reached): Reached | undefined {
  if (schema.items) return { path: `${path}[]`, schema: schema.items };
  return schema.additionalProperties && { path: `${path}[*]`, schema: schema.additionalProperties };
}

function fieldOn(owner: Reached, name: string, { fail }: Reading): Reached | undefined {
  if (owner.schema.additionalProperties) return elementOf(owner);
  const fields = Object.entries(owner.schema.properties ?? {});
  const [field, schema] = fields.find(([each]) => each === name || celName(each) === name) ?? [];
  if (!schema) {
    const known = fields.length > 0 ? `. It has ${fields.map(([each]) => celName(each)).join(", ")}` : "";
    return fail(`${owner.path || "the object"} has no field ${name}${known}`);
  }
  const path = owner.path ? `${owner.path}.${field}` : String(field);
  if (isInvisible(schema))
    fail(`${path} is free-form, and CEL cannot see it. Give it a type, such as z.looseObject({})`);
  return { path, schema };
}

/** The API server gives CEL no type for free-form JSON, nor for a list or map of it. */
export function isInvisible(schema: OpenApiSchema): boolean {
  const element = schema.items ?? schema.additionalProperties;
  return element ? isInvisible(element) : !schema.type && !schema["x-kubernetes-int-or-string"];
}
