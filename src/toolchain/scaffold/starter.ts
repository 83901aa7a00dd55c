import { ENTRY } from "./common-files.ts";
import type { ProjectFiles, ProjectNames } from "./names.ts";
import { DOCKERFILE } from "./templates/dockerfile.ts";
import { firstControllerFiles, firstControllerOf, kindFiles, specifier } from "./templates/kind.ts";
import { readmeFor } from "./templates/readme.ts";
import { text } from "./templates/text.ts";

/** What a plain project has beside the common files: an operator of one kind, its README and its Dockerfile. */
export function starterFiles(names: ProjectNames): ProjectFiles {
  const controller = firstControllerOf(ENTRY, names.kind);
  const operator = text`
    import { defineOperator } from "trimtab";
    import { ${controller.name} } from "${specifier(ENTRY, controller.file)}";

    export default defineOperator({
      name: "${names.name}",
      controllers: [${controller.name}],
    });
  `;
  return new Map([
    ["README.md", readmeFor(names)],
    ["Dockerfile", DOCKERFILE],
    [ENTRY, operator],
    ...kindFiles(ENTRY, names),
    ...firstControllerFiles(ENTRY, names),
  ]);
}
