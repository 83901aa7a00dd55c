import type { Operator } from "../../operator/define-operator.ts";
import type { Crd } from "../../schema/crd/index.ts";
import { GENERATE } from "../manifests/yaml-file.ts";
import { markFor } from "../output-folder.ts";
import { describeCrds, paragraph } from "./describe-crds.ts";

export const REFERENCE_FILE: string = "api.md";

const KEY: string =
  'A field with no default is optional unless it says "required". A type that starts with "Kubernetes" is the ' +
  "built-in one of that name, and `kubectl explain` lists its fields.";

export function referencePageFor({ name, description = "" }: Operator, crds: readonly Crd[]): string {
  const mark = `<!-- ${markFor(GENERATE, REFERENCE_FILE)} -->`;
  const parts = [mark, `# ${name} API reference`, paragraph(description), KEY, describeCrds(crds)];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
