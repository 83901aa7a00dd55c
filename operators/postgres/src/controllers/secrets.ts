import { type Context, type Intent, type Live, messageOf, TerminalError } from "trimtab";
import { type PersistentVolumeClaim, type Pod, Secret } from "trimtab/kinds";
import { APP, childNames } from "../api/names.ts";
import type { Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { isUsablePassword } from "../config/scram.ts";
import { type Credentials, decodeSecret, encodeSecret } from "../protocol/credentials.ts";
import type { Problem } from "../protocol/report.ts";
import { REPOSITORY_KEY } from "../protocol/repository.ts";
import { parseRestoreOrder, RESTORE_KEY } from "../protocol/restore.ts";
import { readable } from "../protocol/stored.ts";
import { applyCatalog } from "./catalog.ts";
import { hostsOf, newAuthority, renewalOf, type Tls, tlsFor } from "./certificates.ts";
import type { Identity } from "./issue.ts";
import { metadataFor } from "./labels.ts";
import { loginValues, newPassword, unusablePassword } from "./login.ts";
import { resolveRepository, secretProblem } from "./repository.ts";
import type { Restoring } from "./restore.ts";

type Ctx = Context<
  typeof PostgresCluster,
  { owns: [typeof Secret]; reads: [typeof Pod, typeof PersistentVolumeClaim] }
>;
type Values = Readonly<Record<string, string>>;

interface Secrets {
  readonly internal: Live<typeof Secret>;
  readonly credentials: Credentials;
  readonly renewal: Date;
  readonly problem: Problem | undefined;
  /** Why the repository's Secrets cannot be used. Their last values stay in force. */
  readonly unusable: Problem | undefined;
}

const RETAINED = { retain: true } as const;

/**
 * Keeps the three Secrets and those of declared roles, and gives the one that the agents read.
 * Each of them makes up for the loss of another, so that deleting one changes nothing for a client.
 *
 * @param inUse whether a database exists, whose clients a new password or CA would affect
 */
export async function applySecrets(
  cluster: Cluster,
  { inUse, order, standing }: Pick<Restoring, "order" | "standing"> & { readonly inUse: boolean },
  ctx: Ctx,
): Promise<Secrets> {
  const { name } = cluster.metadata;
  const names = childNames(name);
  const warn = (reason: string, message: string): void => {
    if (inUse) ctx.event(reason, message, { type: "Warning" });
  };
  const secret = (secretName: string, values: Values): Intent<typeof Secret> => ({
    metadata: metadataFor(cluster, secretName),
    data: encodeSecret(values),
  });
  const ensure = async (secretName: string, make: () => Values | Promise<Values>): Promise<Partial<Values>> =>
    decodeSecret((await ctx.ensure(Secret, secretName, async () => secret(secretName, await make()), RETAINED)).data);

  const first = (): Intent<typeof Secret> => secret(names.internal, { "replicator-password": newPassword() });
  const internal = await ctx.ensure(Secret, names.internal, first, RETAINED);
  const stored = decodeSecret(internal.data);
  let made: Identity | undefined;
  const ca = await ensure(names.authority, async () => {
    made = await newAuthority(name, ctx.now());
    return { "ca.crt": made.cert, "ca.key": made.key };
  });
  const tls = await tlsOf(cluster, stored, { cert: ca["ca.crt"] ?? "", key: ca["ca.key"] ?? "" }, ctx.now());
  const renewal = renewalOf(tls["tls.crt"]);
  if (made) {
    const when = tls["tls.crt"] === stored["tls.crt"] ? `before ${renewal.toISOString()}` : "now";
    warn(
      "AuthorityReplaced",
      `Secret ${names.authority} was missing, so there is a new CA. Clients that verify the server must load ca.crt of Secret ${names.app} again ${when}`,
    );
  }

  const last = stored["app-password"];
  const login = (password: string): Values =>
    loginValues(cluster, { username: APP, password, dbname: APP }, tls["ca.crt"]);
  const app = await ensure(names.app, () => {
    if (last) warn("SecretRestored", `Secret ${names.app} was missing, and is back with the same password`);
    else
      warn(
        "PasswordReplaced",
        `Secrets ${names.app} and ${names.internal} were missing. Clients need the new password`,
      );
    return login(last ?? newPassword());
  });

  const asked = app.password ?? last ?? newPassword();
  const usable = isUsablePassword(asked);
  if (usable) await ctx.apply(Secret, secret(names.app, login(asked)), RETAINED);
  const { backup } = cluster.spec;
  const resolved = backup && (await resolveRepository(backup.repository, cluster.metadata, ctx).catch(secretProblem));
  const unusable = resolved && "reason" in resolved ? resolved : undefined;
  const repository = unusable ? stored[REPOSITORY_KEY] : JSON.stringify(resolved);
  const earlier = readable(stored[RESTORE_KEY], parseRestoreOrder);
  const restore = order ? JSON.stringify(order) : earlier && earlier.id === standing ? stored[RESTORE_KEY] : undefined;
  const credentials: Credentials = {
    "app-password": usable ? asked : (last ?? newPassword()),
    "replicator-password": stored["replicator-password"] ?? newPassword(),
    ...tls,
    ...(await applyCatalog(cluster, internal, tls["ca.crt"], ctx)),
    ...(repository !== undefined && { [REPOSITORY_KEY]: repository }),
    ...(restore !== undefined && { [RESTORE_KEY]: restore }),
  };
  return {
    internal: await ctx.apply(Secret, secret(names.internal, credentials), RETAINED),
    credentials,
    renewal,
    unusable,
    problem: usable ? undefined : { reason: "PasswordUnusable", message: unusablePassword(names.app) },
  };
}

async function tlsOf(cluster: Cluster, stored: Partial<Tls>, authority: Identity, now: Date): Promise<Tls> {
  const { name, namespace } = cluster.metadata;
  try {
    return await tlsFor(stored, authority, hostsOf(name, namespace), now);
  } catch (error) {
    const secret = childNames(name).authority;
    throw new TerminalError(
      "AuthorityUnusable",
      `Secret ${secret} cannot sign: ${messageOf(error)}. Delete it to get a new CA`,
    );
  }
}
