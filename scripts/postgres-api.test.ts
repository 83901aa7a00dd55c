import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as shapes from "../src/kinds/generated/shapes.ts";
import { Toleration } from "../src/kinds/index.ts";
import { crdFor } from "../src/schema/crd/index.ts";
import { defineKind, listMap, quantity, withRules, z } from "../src/schema/index.ts";
import { describeCrds } from "./api-reference.ts";
import { POSTGRES_API_FILE, postgresApiPage } from "./postgres-api.ts";

test("the API reference is current", () => {
  expect(readFileSync(POSTGRES_API_FILE, "utf8"), 'Run "npm run docs:api"').toBe(postgresApiPage());
});

test("a reference gives types, defaults, bounds and rules, and only names Kubernetes' shapes", () => {
  const port = withRules(
    z.object({
      name: z
        .string()
        .max(9)
        .regex(/^(a|b)$/),
    }),
    {
      rule: "self.name != 'b'",
      message: "b is taken",
    },
  );
  const spec = z.object({
    count: z.int().min(1).max(5).describe('Such as "* *".'),
    size: quantity().default("1Gi"),
    ports: listMap(port, "name").max(3).optional(),
    tolerations: z.array(Toleration).optional(),
  });
  const kind = defineKind({ group: "example.com", version: "v1", kind: "Shop", spec, status: false });
  const page = describeCrds([crdFor(kind)], shapes);
  expect(page).toContain('| `count` | integer | required | Such as "\\* \\*". | 1 to 5 |');
  expect(page).toContain('| `size` | quantity | `"1Gi"` |');
  expect(page).toContain(
    "| `ports` | list of [object](#shop-specports) |  |  | at most 3 items<br>one for each `name` |",
  );
  expect(page).toMatch(/### Shop `spec.ports\[\]`\n[^#]*matches `\^\(a\\\|b\)\$`[^#]*\n- b is taken/);
  expect(page).toContain("| list of Kubernetes Toleration |");
  expect(page).not.toContain("tolerationSeconds");
});
