import { join } from "node:path";
import type { Plugin } from "esbuild";
import { PACKAGE_ROOT } from "./compile.ts";

const ISSUER: string = join(PACKAGE_ROOT, "dist/webhook/certificates/issue.js");
const REFUSAL: string = "This bundle was built from an operator without webhooks. Build it again with them.";

/** Leaves out the X.509 library, a quarter of a bundle, which only an operator with webhooks ever loads. */
export const withoutIssuer: Plugin = {
  name: "without-issuer",
  setup(plugin): void {
    plugin.onLoad({ filter: /issue\.js$/ }, ({ path }) =>
      path === ISSUER ? { contents: `export function issue() { throw new Error("${REFUSAL}"); }` } : undefined,
    );
  },
};
