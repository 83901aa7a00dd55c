import { kindId } from "../../../schema/kind.ts";
import { type Handler, nameOption } from "./handler.ts";
import type { Sample } from "./sample.ts";
import { text } from "./text.ts";

/** Every kind has labels, and a rule on a new one refuses nothing that worked before. */
function labelOf({ group, name = "tier" }: Handler): string {
  return `${group}/${name}`;
}

export function webhookText(handler: Handler): string {
  const { constant, kindConstant, kindModule } = handler;
  return text`
    import { defineWebhook } from "trimtab";
    import { ${kindConstant} } from ${JSON.stringify(kindModule)};

    const label = "${labelOf(handler)}";

    export const ${constant} = defineWebhook(${kindConstant}, {${nameOption(handler)}
      // Changes the object in place. It may run twice on one request.
      default({ metadata }): void {
        metadata.labels = { [label]: "standard", ...metadata.labels };
      },
      // Sees the object as it will be stored. On an update, request.old is the one that it replaces.
      validate({ metadata }, request): void {
        const value = metadata.labels?.[label];
        if (value !== "standard" && value !== "premium") {
          request.deny("must be standard or premium", \`metadata.labels[\${label}]\`);
        }
      },
    });
  `;
}

export function webhookTest(handler: Handler, { path }: Sample): string {
  const { entryModule, kind } = handler;
  // A webhook sees only the namespaces that its operator watches, and in a test that is one.
  const options = kindId(kind) === "v1/Namespace" ? ", { allNamespaces: true }" : "";
  return text`
    import { operatorTest } from "trimtab/testing";
    import { expect } from "vitest";
    import operator from ${JSON.stringify(entryModule)};

    const test = operatorTest(operator${options});
    const sample = ${JSON.stringify(path)};
    const label = "${labelOf(handler)}";

    test("the label gets a default, and an unknown value is refused", async ({ kubectl }) => {
      const { metadata } = JSON.parse(await kubectl("create", "-f", sample, "--output=json"));
      expect(metadata.labels[label]).toBe("standard");

      const relabel = (value: string) => kubectl("label", "--overwrite", "-f", sample, \`\${label}=\${value}\`);
      await relabel("premium");
      await expect(relabel("gold")).rejects.toThrow("must be standard or premium");
    });
  `;
}
