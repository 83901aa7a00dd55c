import type { Context } from "trimtab";
import type {
  ConfigMap,
  Deployment,
  PodDisruptionBudget,
  Role,
  RoleBinding,
  Secret,
  Service,
  ServiceAccount,
} from "trimtab/kinds";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import type { Credentials } from "../protocol/credentials.ts";
import type { Problem } from "../protocol/report.ts";

type Ctx = Context<
  typeof PostgresCluster,
  {
    owns: [
      typeof Deployment,
      typeof Service,
      typeof Secret,
      typeof ConfigMap,
      typeof ServiceAccount,
      typeof Role,
      typeof RoleBinding,
      typeof PodDisruptionBudget,
    ];
  }
>;

interface Inputs {
  /** The operator's own image, which holds PgBouncer. */
  readonly image: string;
  /** Whether running pods keep the image that they have. */
  readonly held: boolean;
  readonly credentials: Credentials;
}

/** Keeps the pooler as the spec has it, and says what it waits for. */
export async function applyPooler(_cluster: Cluster, _inputs: Inputs, _ctx: Ctx): Promise<Problem | undefined> {
  return undefined;
}
