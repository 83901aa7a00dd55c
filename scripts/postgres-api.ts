import operator from "../operators/postgres/src/operator.ts";
import { crdFor } from "../src/schema/crd/index.ts";
import { describeCrds } from "../src/toolchain/reference/describe-crds.ts";

export const POSTGRES_API_FILE: URL = new URL("../docs/postgres-api.md", import.meta.url);

const INTRODUCTION: string = `# PostgreSQL API reference

Every field of the [PostgreSQL operator](postgres.md)'s kinds, as its CRDs have them. \`npm run docs:api\` writes this page, so
change the descriptions in \`operators/postgres/src/api\`. A field with no default is optional unless it says "required". A type that
starts with "Kubernetes" is the one of that name in a pod's spec, and \`kubectl explain\` lists its fields.`;

export function postgresApiPage(): string {
  return `${INTRODUCTION}\n\n${describeCrds(operator.kinds.map(crdFor))}\n`;
}
