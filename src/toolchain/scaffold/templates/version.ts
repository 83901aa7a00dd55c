import type { Scope } from "../../../schema/kind.ts";
import type { Sample } from "./sample.ts";
import { text } from "./text.ts";

interface TestedVersion {
  /** The constants of the stored version and of the new one. */
  readonly stored: string;
  readonly name: string;
  readonly version: string;
  readonly scope: Scope;
  /** How the test imports the kind, and the operator. */
  readonly kindModule: string;
  readonly entryModule: string;
}

/** Without a sample, it tests only what needs no cluster. */
export function versionTest(tested: TestedVersion, sample: Sample | undefined): string {
  const { stored, name, version, scope } = tested;
  const [kindModule, entryModule] = [JSON.stringify(tested.kindModule), JSON.stringify(tested.entryModule)];
  const roundTrips = `test("conversions lose nothing", () => checkRoundTrips(${stored}));`;
  if (!sample) {
    return text`
      import { checkRoundTrips } from "trimtab/testing";
      import { test } from "vitest";
      import { ${stored} } from ${kindModule};

      ${roundTrips}
    `;
  }
  const namespace = scope === "Cluster" ? "" : "namespace, ";
  return text`
    import { checkRoundTrips, operatorTest } from "trimtab/testing";
    import { expect } from "vitest";
    import operator from ${entryModule};
    import { ${stored}, ${name} } from ${kindModule};

    const test = operatorTest(operator);

    ${roundTrips}

    test("the sample can be read at ${version}", async ({ client, ${namespace}kubectl }) => {
      await kubectl("apply", "-f", ${JSON.stringify(sample.path)});
      const { apiVersion } = await client.get(${name}, { ${namespace}name: ${JSON.stringify(sample.name)} });
      expect(apiVersion).toBe(${name}.apiVersion);
    });
  `;
}
