import { type Intent, parseQuantity, type StatusDraft, TerminalError } from "trimtab";
import type { ConfigMap } from "trimtab/kinds";
import { childNames } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { majorOf } from "../api/versions.ts";
import { defaultParameters } from "../config/defaults.ts";
import { mergeParameters } from "../config/postgresql-conf.ts";
import { PLAN_KEY, type Plan } from "../protocol/plan.ts";
import { backupPlanFor } from "./archive.ts";
import { metadataFor } from "./labels.ts";

export function planFor(cluster: Cluster, status: StatusDraft<typeof PostgresCluster>): Plan {
  const { spec } = cluster;
  // What the volumes have reached may be less than the spec asks for.
  const defaults = defaultParameters(parseQuantity(status.storageSize ?? spec.storageSize));
  const parameters = Object.entries(spec.parameters ?? {}).map(([name, value]) => [name, String(value)]);
  const names = parameters.map(([name]) => name?.toLowerCase());
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new TerminalError("SettingsRejected", `spec.parameters has ${twice} in two spellings: keep one`);
  return {
    format: 1,
    replicas: spec.replicas,
    major: majorOf(spec.version),
    synchronous: spec.replication.mode === "Synchronous",
    continueAlone: spec.replication.whenAlone === "Continue",
    defaults: spec.backup ? { ...defaults, archive_timeout: "60s" } : defaults,
    parameters: mergeParameters(Object.fromEntries(parameters)),
    queries: spec.monitoring?.queries,
    hba: spec.hba ?? [],
    acceptCollation: spec.acceptCollation,
    backup: backupPlanFor(cluster, status.backup?.archive),
    restoring: spec.restore && true,
  };
}

export function configMapFor(cluster: Cluster, plan: Plan): Intent<typeof ConfigMap> {
  return {
    metadata: metadataFor(cluster, childNames(cluster.metadata.name).plan),
    data: { [PLAN_KEY]: JSON.stringify(plan, undefined, 2) },
  };
}
