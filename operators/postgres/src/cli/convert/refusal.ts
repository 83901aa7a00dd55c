import { compareQuantities } from "trimtab";
import type { RoleSpec } from "../../api/catalog.ts";
import { APP } from "../../api/names.ts";
import { type Cluster, PostgresCluster } from "../../api/postgres-cluster.ts";
import { MAJORS, majorOf } from "../../api/versions.ts";
import { HBA_FILE_REFERENCE, HBA_LINE } from "../../config/hba.ts";
import { isReserved, PARAMETER_NAME } from "../../config/reserved.ts";
import { ALTERNATE_SUFFIX, HOST_ACCESS_ROLES, OPERATOR_ROLES } from "../../protocol/catalog.ts";
import type { Mapping } from "./field.ts";

type Spec = Cluster["spec"];

export const SMALLEST_VOLUME = "1Gi";
const NAME_BYTES: number = 63;

/**
 * Why the API server would refuse these fields of a spec, if it would. zod does not run CEL, so the rules that a
 * conversion can break are repeated here, and a test holds them to the real server's answers.
 */
export function refusalOf(fields: Mapping): string | undefined {
  const parsed = PostgresCluster.definition.spec.safeParse({ replicas: 1, version: String(MAJORS[0]), ...fields });
  if (parsed.success) return brokenRules(parsed.data as Spec).next().value;
  const { path = [], message } = parsed.error.issues[0] ?? {};
  return `It does not fit spec.${path.join(".")}: ${message}.`;
}

function* brokenRules(spec: Spec): Generator<string, undefined> {
  if (!/^\d\d(\.(0|[1-9]\d?))?$/.test(spec.version) || !MAJORS.includes(majorOf(spec.version))) {
    yield `Only PostgreSQL ${MAJORS[0]} to ${MAJORS.at(-1)} is supported. Upgrade an older one before you move it.`;
  }
  if (compareQuantities(spec.storageSize, SMALLEST_VOLUME) < 0) yield `A volume has at least ${SMALLEST_VOLUME}.`;
  for (const [name, value] of Object.entries(spec.parameters ?? {})) {
    if (!PARAMETER_NAME.test(name)) yield "It is not a parameter's name.";
    if (isReserved(name)) yield "The operator reserves this parameter.";
    if (name === "wal_level" && value === "minimal") yield "Standbys need more WAL than minimal gives.";
  }
  for (const line of spec.hba ?? []) {
    if (!HBA_LINE.test(line)) yield "It is not one pg_hba record on one line.";
    if (HBA_FILE_REFERENCE.test(line)) yield "It reads names from a file.";
  }
  for (const role of spec.roles ?? []) yield* brokenByRole(role);
  for (const { name, state, owner, extensions = [] } of spec.databases ?? []) {
    yield* brokenByNames(name, ...extensions.flatMap(({ name, version, schema }) => [name, version, schema]));
    if (["postgres", "template0", "template1"].includes(name)) yield "This database is reserved.";
    if (owner !== undefined) yield* brokenByRoleName(owner);
    if (name === APP && (state !== "Present" || (owner ?? APP) !== APP)) {
      yield `Database ${APP} always exists, and belongs to role ${APP}.`;
    }
  }
}

function* brokenByRole({
  name,
  state,
  login,
  memberOf = [],
  passwordSecret,
  rotateEvery,
}: RoleSpec): Generator<string> {
  yield* brokenByRoleName(name);
  yield* brokenByNames(...memberOf, rotateEvery && name + ALTERNATE_SUFFIX);
  const mighty = [...OPERATOR_ROLES, ...HOST_ACCESS_ROLES];
  if (memberOf.some((group) => mighty.includes(group) || group.endsWith(ALTERNATE_SUFFIX))) {
    yield "No declared role can be a member of this one.";
  }
  const choosesPassword = Boolean(passwordSecret ?? rotateEvery);
  if (!login && choosesPassword) yield "A role without login has no password.";
  if (name === APP && (state !== "Present" || !login || choosesPassword)) {
    yield `Role ${APP} always logs in with the password that the operator generates.`;
  }
}

function* brokenByRoleName(name: string): Generator<string> {
  yield* brokenByNames(name);
  const isTaken = [...OPERATOR_ROLES, "public", "none"].includes(name);
  if (isTaken || name.startsWith("pg_") || name.endsWith(ALTERNATE_SUFFIX)) yield "This role's name is reserved.";
}

function* brokenByNames(...names: readonly (string | undefined)[]): Generator<string> {
  if (names.some((name = "") => Buffer.byteLength(name) > NAME_BYTES || /\p{Cc}/u.test(name))) {
    yield `A name has at most ${NAME_BYTES} bytes, and no control characters.`;
  }
}

export function isClusterName(name: string): boolean {
  return /^[a-z]([-a-z0-9]{0,50}[a-z0-9])?$/.test(name);
}
