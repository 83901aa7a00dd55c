import { join } from "node:path";
import { APP_FOLDER, ENTRYPOINT } from "../../../src/toolchain/bundle/dockerfile.ts";
import { CHECKOUT, project } from "../../project.fixture.ts";

export const POSTGRES = join(CHECKOUT, "operators/postgres/src/operator.ts");

/**
 * The source of an operator whose Gate keeps its text in a ConfigMap, and whose webhooks default and refuse.
 * With `converts` the kind has an older version, and `more` adds fields to the spec.
 */
export function gateOperator(group, { converts = true, more = "" } = {}) {
  return `import { defineController, defineKind, defineOperator, defineWebhook, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";

const named = { group: "${group}", kind: "Gate", description: "Shows {{ .Values }} as it is." };
const V1 = defineKind({ ...named, version: "v1", spec: z.object({ old: z.string() }) });
const toStorage = ({ spec }) => ({ spec: { text: spec.old } });
const fromStorage = ({ spec }) => ({ spec: { old: spec.text } });
const Gate = defineKind({
  ...named,
  version: "v2",
  spec: z.object({ text: z.string(), by: z.string().optional(), ${more} }),
  versions: ${converts} ? [{ kind: V1, toStorage, fromStorage }] : [],
});

export default defineOperator({
  name: "${group.split(".")[0]}",
  controllers: [
    defineController(Gate, {
      owns: [ConfigMap],
      async reconcile(gate, ctx) {
        await ctx.apply(ConfigMap, { data: { text: gate.spec.text, image: process.env.OPERATOR_IMAGE } });
      },
    }),
  ],
  webhooks: [
    defineWebhook(Gate, {
      default(gate) {
        gate.spec.by = "webhook";
      },
      validate(gate, request) {
        if (gate.spec.text === "shut") request.deny("the gate is shut");
      },
    }),
  ],
});
`;
}

/** A project, with `trimtab` as a command that must succeed. */
export function author(files = {}) {
  const made = project(files);
  const trimtab = (...args) => made.succeed(process.execPath, [join(CHECKOUT, "bin/trimtab.js"), ...args]);
  return { ...made, trimtab, at: (path) => join(made.dir, path) };
}

/** Makes an image for the local cluster from what `trimtab build` wrote. */
export function loadBuilt(cluster, image, folder, packages = []) {
  return cluster.loadImage(image, {
    from: "node:24",
    copy: { [APP_FOLDER]: folder },
    packages,
    entrypoint: ENTRYPOINT,
    user: "65532:65532",
  });
}
