import type { ObjectExpression } from "oxc-parser";
import { appended, imported, listIn, withInsertions } from "./insertions.ts";
import { definitionsIn, mentions, optionsOf, propertyOf, type Source, unwrapped } from "./syntax.ts";

/** A controller or a webhook that an operator is to have. */
export interface Registration {
  readonly list: "controllers" | "webhooks";
  /** The name that it is exported by. */
  readonly name: string;
  /** Its module, as the entry imports it. */
  readonly from: string;
  /** The operator's group, where it must now be spelt out to stay as it is. */
  readonly group?: string | undefined;
}

/** The text of an entry with the registration made, or nothing if it is not certain how to make it. */
export function registered(entry: Source, { list, name, from, group }: Registration): string | undefined {
  const options = operatorOptionsIn(entry);
  const importing = imported(entry, name, from);
  if (!options || !importing || mentions(entry, name)) return undefined;
  const items = listIn(options, list);
  const groupProperty = group === undefined ? undefined : propertyOf(options, "group");
  if (items === "unknown" || groupProperty === "unknown") return undefined;
  const properties = [
    ...(items === "absent" ? [`${list}: [${name}]`] : []),
    ...(groupProperty === "absent" ? [`group: ${JSON.stringify(group)}`] : []),
  ];
  return withInsertions(entry, [
    importing,
    ...(items === "absent" ? [] : appended(entry, items, [name])),
    ...appended(entry, options, properties),
  ]);
}

/** The same, as steps for a person. */
export function stepsToRegister(entry: string, { list, name, from, group }: Registration): string[] {
  return [
    `In ${entry}, add: import { ${name} } from ${JSON.stringify(from)};`,
    `In defineOperator, add to ${list}: ${name}`,
    ...(group === undefined ? [] : [`In defineOperator, add: group: ${JSON.stringify(group)}`]),
  ];
}

function operatorOptionsIn(entry: Source): ObjectExpression | undefined {
  const exported = entry.program.body.find((statement) => statement.type === "ExportDefaultDeclaration")?.declaration;
  if (!exported || exported.type === "TSInterfaceDeclaration") return undefined;
  const value = unwrapped(exported);
  const call = value.type === "Identifier" ? definitionsIn(entry).find(({ name }) => name === value.name)?.call : value;
  return call?.type === "CallExpression" ? optionsOf(call, "defineOperator") : undefined;
}
