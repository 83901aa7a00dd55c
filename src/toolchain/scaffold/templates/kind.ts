import { dirname, join, relative, sep } from "node:path";
import type { Scope } from "../../../schema/kind.ts";
import { camelCased, dashed } from "../names.ts";
import { sampleOf, sampleText } from "./sample.ts";
import { text } from "./text.ts";

/** A kind to define. Each name has been checked. */
export interface NewKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly scope?: Scope | undefined;
  readonly plural?: string | undefined;
}

/** A constant that a file exports. */
export interface Exported {
  readonly name: string;
  /** From the project's root. */
  readonly file: string;
}

/** Where a file about `kind` goes: in a folder of that kind's, beside the entry. */
export function fileFor(entry: string, kind: string, name: string): string {
  return join(dirname(entry), dashed(kind), name);
}

/** How the file `from` names the file `to` in an import. */
export function specifier(from: string, to: string): string {
  const path = relative(dirname(from), to).replaceAll(sep, "/");
  return path.startsWith("../") ? path : `./${path}`;
}

/** The definition of a new kind, and its sample. */
export function kindFiles(entry: string, { group, version, kind, scope, plural }: NewKind): Map<string, string> {
  const options = Object.entries({ group, version, kind, plural, scope: scope === "Cluster" ? scope : undefined })
    .filter(([, value]) => value !== undefined)
    .map(([option, value]) => `${option}: ${JSON.stringify(value)},`);
  const definition = text`
    import { defineKind, z } from "trimtab";

    // This one definition gives the TypeScript types, the CRD and its validation.
    export const ${kind} = defineKind({
      ${options.join("\n  ")}
      description: "A message that is kept in a ConfigMap.",
      spec: z.object({
        message: z.string().min(1).max(1024).describe("The text to keep."),
      }),
      status: z.object({
        configMap: z.string().describe("The name of the ConfigMap that holds it."),
      }),
      columns: { Message: "spec.message" },
    });
  `;
  return new Map([
    [fileFor(entry, kind, "kind.ts"), definition],
    [sampleOf(kind).path, sampleText(`${group}/${version}`, kind, { spec: { message: "Hello" } })],
  ]);
}

export function firstControllerOf(entry: string, kind: string): Exported {
  return { name: `${camelCased(dashed(kind))}Controller`, file: fileFor(entry, kind, "controller.ts") };
}

/** The controller that goes with `kindFiles`, and its tests. */
export function firstControllerFiles(entry: string, { kind, scope }: NewKind): Map<string, string> {
  const { name, file } = firstControllerOf(entry, kind);
  const sample = sampleOf(kind);
  const child = kind === "ConfigMap" ? "CoreConfigMap" : "ConfigMap";
  const imported = kind === "ConfigMap" ? `ConfigMap as ${child}` : child;
  const [filledIn, metadata, key] =
    scope === "Cluster"
      ? ["name and owner", "metadata: { namespace: ctx.operatorNamespace }, ", "{ name }"]
      : ["name, namespace and owner", "", "{ namespace, name }"];
  const controller = text`
    import { defineController } from "trimtab";
    import { ${imported} } from "trimtab/kinds";
    import { ${kind} } from "./kind.ts";

    export const ${name} = defineController(${kind}, {
      // The kinds named here give the watches, the RBAC and the type of ctx.
      owns: [${child}],
      async reconcile({ spec }, ctx): Promise<void> {
        // Its ${filledIn} are filled in, and nothing is sent while it is as it should be.
        const child = await ctx.apply(${child}, { ${metadata}data: { message: spec.message } });
        ctx.status.configMap = child.metadata.name;
      },
    });
  `;
  const tests = text`
    import { isReady } from "trimtab";
    import { ${imported} } from "trimtab/kinds";
    import { operatorTest } from "trimtab/testing";
    import { expect } from "vitest";
    import operator from ${JSON.stringify(specifier(file, entry))};
    import { ${kind} } from "./kind.ts";

    // Each test gets a real API server, a namespace of its own, and the operator running under its own RBAC.
    const test = operatorTest(operator);
    const name = "${sample.name}";

    test("the sample becomes Ready, with its message in a ConfigMap", async ({ client, namespace, kubectl, until }) => {
      await kubectl("apply", "-f", "${sample.path}");
      await until("it is Ready", async () => isReady(await client.get(${kind}, ${key})));

      const { data } = await client.get(${child}, { namespace, name });
      expect(data).toEqual({ message: "Hello" });
    });

    test("a deleted ConfigMap comes back", async ({ client, namespace, kubectl, until }) => {
      await kubectl("apply", "-f", "${sample.path}");
      const first = await until("it exists", () => client.find(${child}, { namespace, name }));

      await client.delete(${child}, { namespace, name });
      const second = await until("it is back", () => client.find(${child}, { namespace, name }));
      expect(second.metadata.uid).not.toBe(first.metadata.uid);
    });
  `;
  return new Map([
    [file, controller],
    [fileFor(entry, kind, "controller.test.ts"), tests],
  ]);
}
