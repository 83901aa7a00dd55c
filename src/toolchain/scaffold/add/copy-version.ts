import type { ObjectExpression, ObjectProperty } from "oxc-parser";
import { above, appended, listIn, withInsertions } from "./insertions.ts";
import { definitionsIn, mentions, optionsOf, propertyOf, type Source } from "./syntax.ts";

/** A further version of a kind. */
export interface NewVersion {
  /** The constant of the stored version. */
  readonly stored: string;
  /** The constant to define. */
  readonly name: string;
  readonly version: string;
}

/** What lists the version `name` in `versions`, while its schema is still the stored one's. */
export function conversionsOf(name: string): string {
  return `{ kind: ${name}, toStorage: ({ spec }) => ({ spec }), fromStorage: ({ spec }) => ({ spec }) }`;
}

/**
 * The text of a kind's file with the new version in it, or nothing if it is not certain how to add it. The definition
 * is copied to just above the original, where every name that it uses means the same.
 */
export function withVersion(source: Source, { stored, name, version }: NewVersion): string | undefined {
  const definition = definitionsIn(source).find((each) => each.name === stored);
  const options = definition && optionsOf(definition.call, "defineKind");
  if (!definition?.statement || !options || mentions(source, name)) return undefined;
  const [versionProperty, versions] = [propertyOf(options, "version"), listIn(options, "versions")];
  if (typeof versionProperty === "string" || versions === "unknown") return undefined;

  const copy = [
    `// ${version} is served, and ${stored} is what is stored. Where you change this schema, change its conversions below.`,
    `export const ${name} = defineKind(${copyOf(source, options, versionProperty, version)});`,
  ];
  return withInsertions(source, [
    above(source, definition.statement, copy.join("\n")),
    ...(versions === "absent"
      ? appended(source, options, [`versions: [\n  ${conversionsOf(name)},\n]`])
      : appended(source, versions, [conversionsOf(name)])),
  ]);
}

function copyOf({ text }: Source, options: ObjectExpression, versionProperty: ObjectProperty, version: string): string {
  const versions = propertyOf(options, "versions");
  let copy = "";
  let from = options.start;
  for (const [index, property] of options.properties.entries()) {
    if (property === versionProperty) {
      copy += `${text.slice(from, property.start)}version: ${JSON.stringify(version)}`;
      from = property.end;
    } else if (property === versions) {
      // It goes with one of the commas beside it.
      const [previous, next] = [options.properties[index - 1], options.properties[index + 1]];
      copy += text.slice(from, previous?.end ?? property.start);
      from = previous ? property.end : (next?.start ?? property.end);
    }
  }
  return copy + text.slice(from, options.end);
}
