import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Clock } from "../../runtime/clock.ts";
import type { Logger } from "../../runtime/log.ts";
import { ConfigError } from "../errors.ts";
import type { Access, Environment } from "./access.ts";
import { ACCOUNT_DIR, inClusterAccess } from "./in-cluster.ts";

export interface ConfigChoice {
  /** The path of a kubeconfig, which is then the only one read. */
  readonly kubeconfig?: string | undefined;
  /**
   * A kubeconfig that someone else wrote, such as one from a Secret. It may not run a credential plugin or name a
   * file, so it cannot borrow this process's rights. It still chooses the address that is contacted.
   */
  readonly kubeconfigText?: string | undefined;
  /** The context to use, in place of `current-context`. */
  readonly context?: string | undefined;
}

export interface Surroundings {
  readonly env: Environment;
  readonly clock: Clock;
  readonly log: Logger;
  readonly accountDir?: string;
}

/** Finds the cluster and the credentials: those chosen, else $KUBECONFIG, the pod's account, or ~/.kube/config. */
export async function locateAccess(choice: ConfigChoice, surroundings: Surroundings): Promise<Access> {
  const { env, clock, log, accountDir = ACCOUNT_DIR } = surroundings;
  const { kubeconfig, kubeconfigText: text, context } = choice;
  if (kubeconfig && text !== undefined) throw new ConfigError("Give either kubeconfig or kubeconfigText, not both");
  // Told apart here, because the message for a missing file would quote it, credentials and all.
  if (text === undefined && /^\s*\{|\n./.test(kubeconfig || env.KUBECONFIG || "")) {
    throw new ConfigError(`${kubeconfig ? "kubeconfig" : "KUBECONFIG"} takes the path of a file, not its text`);
  }
  const inPod = Boolean(env.KUBERNETES_SERVICE_HOST);
  const chosen = kubeconfig || text !== undefined || env.KUBECONFIG || context;
  if (!chosen && inPod && existsSync(join(accountDir, "token"))) return inClusterAccess(env, accountDir, clock, log);

  // Loaded only here, so that an operator in a pod never holds a YAML parser.
  const [{ readKubeconfigs, parseKubeconfig }, { accessFrom }] = await Promise.all([
    import("./kubeconfig.ts"),
    import("./context.ts"),
  ]);
  const config =
    text === undefined
      ? await readKubeconfigs(kubeconfig ? [kubeconfig] : usualFiles(env, inPod))
      : parseKubeconfig(text, "the kubeconfig text", undefined);
  return accessFrom(config, context, surroundings);
}

function usualFiles(env: Environment, inPod: boolean): string[] {
  const home = join(env.HOME || homedir(), ".kube", "config");
  const files = [...new Set(env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [home])].filter(existsSync);
  if (files.length > 0) return files;
  if (env.KUBECONFIG) throw new ConfigError(`KUBECONFIG is ${env.KUBECONFIG}, but no such file exists`);
  throw new ConfigError(
    inPod
      ? `No cluster is configured: this pod has no service account token, and ${home} does not exist. Set automountServiceAccountToken to true`
      : `No cluster is configured: KUBECONFIG is not set, and ${home} does not exist. Set KUBECONFIG, or start a cluster with "trimtab cluster up"`,
  );
}
