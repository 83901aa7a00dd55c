import { type Handler, nameOption } from "./handler.ts";
import type { Sample } from "./sample.ts";
import { text } from "./text.ts";

export function controllerText(handler: Handler): string {
  const { constant, kindConstant, kindModule } = handler;
  return text`
    import { defineController } from "trimtab";
    import { ${kindConstant} } from ${JSON.stringify(kindModule)};

    export const ${constant} = defineController(${kindConstant}, {${nameOption(handler)}
      // The kinds that it creates, that it looks at, and that it changes without owning them.
      // They give the watches, the RBAC and the type of ctx.
      owns: [],
      reads: [],
      writes: [],
      async reconcile({ metadata }, ctx): Promise<void> {
        ctx.log.info("reconciling", { resourceVersion: metadata.resourceVersion });
      },
    });
  `;
}

export function controllerTest({ name, kind, entryModule }: Handler, sample: Sample): string {
  const controller = name ?? kind.kind.toLowerCase();
  return text`
    import { operatorTest } from "trimtab/testing";
    import definition from ${JSON.stringify(entryModule)};

    const test = operatorTest(definition);
    const controller = ${JSON.stringify(controller)};
    const name = ${JSON.stringify(sample.name)};

    test("the sample is reconciled", async ({ kubectl, operator, until }) => {
      await kubectl("apply", "-f", ${JSON.stringify(sample.path)});
      await until("a pass has logged", () =>
        operator.logs.some(
          ({ message, fields }) => message === "reconciling" && fields.controller === controller && fields.name === name,
        ),
      );
    });
  `;
}
