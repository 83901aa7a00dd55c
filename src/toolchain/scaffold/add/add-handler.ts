import { resolve } from "node:path";
import type { Operator } from "../../../operator/define-operator.ts";
import { isCustomKind } from "../../../schema/define-kind.ts";
import { type Kind, kindId } from "../../../schema/kind.ts";
import { loadEntry } from "../../bundle/load-entry.ts";
import { camelCased, dashed } from "../names.ts";
import { controllerTest, controllerText } from "../templates/controller.ts";
import type { Handler } from "../templates/handler.ts";
import { fileFor, specifier } from "../templates/kind.ts";
import { webhookTest, webhookText } from "../templates/webhook.ts";
import { type Added, makeAddition, registering } from "./addition.ts";
import { BUILT_IN, findKind } from "./find-kind.ts";
import { sampleFor } from "./find-sample.ts";

export interface HandlerOptions {
  readonly entry: string;
  /** The module that exports the kind. */
  readonly from?: string;
  /** The kind in lower case unless given. */
  readonly name?: string;
}

type Role = "controller" | "webhook";

const TEMPLATES = {
  controller: { code: controllerText, test: controllerTest, suffix: "Controller" },
  webhook: { code: webhookText, test: webhookTest, suffix: "Webhook" },
} as const;

/** Adds a controller or a webhook for a kind that exists, with a test if an object of that kind is known. */
export async function addHandler(role: Role, wanted: string, { entry, from, name }: HandlerOptions): Promise<Added> {
  const operator = await loadEntry(entry);
  const found = await findKind(entry, wanted, from);
  const { kind } = found;
  const problem = problemWith(role, kind, name ?? kind.kind.toLowerCase(), operator);
  if (problem) throw new Error(problem);
  if (found.file && resolve(found.file) === resolve(entry)) {
    throw new Error(
      `${entry} defines ${wanted}, so it and the new ${role} would import each other. Move ${found.name} to a file of its own.`,
    );
  }

  const { code, test, suffix } = TEMPLATES[role];
  const stem = fileFor(entry, kind.kind, name ? `${name}-${role}` : role);
  const file = `${stem}.ts`;
  const handler: Handler = {
    constant: camelCased(name ?? dashed(kind.kind)) + suffix,
    name,
    kind,
    kindConstant: found.name,
    kindModule: found.file ? specifier(file, found.file) : BUILT_IN,
    entryModule: specifier(file, entry),
    group: operator.group,
  };
  const files = new Map([[file, code(handler)]]);
  const sample = await sampleFor(found);
  if (sample) files.set(`${stem}.test.ts`, test(handler, sample));
  if (sample?.text) files.set(sample.path, sample.text);

  const keptGroup = isCustomKind(kind) && kind.group !== operator.group ? operator.group : undefined;
  const { edits, steps } = await registering(entry, `${role}s`, { name: handler.constant, file }, keptGroup);
  const untested = sample ? [] : [`Write a test for ${file}. None was made, since samples/ has no ${kind.kind}.`];
  return makeAddition(entry, { files, edits, steps: [...steps, ...untested] });
}

function problemWith(role: Role, kind: Kind, name: string, operator: Operator): string | undefined {
  const id = kindId(kind);
  if (/^(authentication|authorization)\.k8s\.io\/|^v1\/(Binding|ComponentStatus)$/.test(id)) {
    return `The API server stores no ${kind.kind}, so a ${role} would have nothing to work on.`;
  }
  const keeper = operator.controllers.find((each) => each.managesStatus && kindId(each.primary.kind) === id);
  if (role === "controller" && keeper) {
    return `The controller ${keeper.name} already keeps the status of ${kind.kind}, and a kind can have only one that does.`;
  }
  const taken = operator[`${role}s`].some((each) => each.name === name);
  return taken ? `The operator already has a ${role} named ${name}. Pick another with --name.` : undefined;
}
