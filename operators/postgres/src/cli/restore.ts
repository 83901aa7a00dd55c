import { type Command, InvalidArgumentError, Option } from "commander";
import { isReady } from "trimtab";
import { type Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { type RestoreSpec, restoreSpec } from "../api/restore.ts";
import { effectiveSpec } from "../autopilot/effective.ts";
import { type Changing, changeCommand, parseClusterName } from "./arguments.ts";
import { failIfStalled, hindrance } from "./conditions.ts";
import { requireAwake, requireBackups, type Target, withTarget } from "./target.ts";
import { report, type Terminal } from "./terminal.ts";
import { type Verdict, waitFor } from "./waiting.ts";

type Wish = Pick<RestoreSpec, "time" | "lsn" | "backup" | "snapshot" | "archive" | "replaces">;

interface Options extends Changing, Wish {
  readonly into?: string;
}

/** An option that is checked as the spec's field of its name is. */
function field(name: keyof Wish, value: string, description: string): Option {
  return new Option(`--${name} <${value}>`, description).argParser((text) => {
    const [issue] = restoreSpec.shape[name].safeParse(text).error?.issues ?? [];
    if (issue) throw new InvalidArgumentError(`Please ${issue.message}.`);
    return text;
  });
}

export function registerRestore(program: Command, terminal: Terminal): void {
  changeCommand(program, "restore", "Restore a cluster's backups into a new cluster, or in place", "24h")
    .addOption(new Option("--into <name>", "the new cluster to make").argParser(parseClusterName).conflicts("replaces"))
    .addOption(field("replaces", "system id", "restore in place, and give up the data with this status.systemId"))
    .addOption(field("time", "time", "restore the commits until this time, with its zone").conflicts(["lsn", "backup"]))
    .addOption(field("lsn", "position", "restore the WAL before this position").conflicts("backup"))
    .addOption(field("backup", "label", "restore this backup as it ended"))
    .addOption(
      field("snapshot", "name", "start from this PostgresBackup's snapshot").conflicts([
        "backup",
        "archive",
        "replaces",
      ]),
    )
    .addOption(field("archive", "name", "the archive to read, if not the newest that reaches the target"))
    .action((name: string, options: Options, command: Command) =>
      withTarget(command, terminal, name, async (source) => {
        requireBackups(source);
        const { into, time, lsn, backup, snapshot, archive, replaces, timeout, wait } = options;
        const wish = { time, lsn, backup, snapshot, archive, replaces };
        const cluster = await (into === undefined ? restoreInPlace(source, wish) : restoreInto(source, into, wish));
        const target = { ...source, cluster, name: cluster.metadata.name };
        const afterwards = (): string => `The operator goes on until spec.restore of ${target.name} is removed.`;
        const systemId = wait
          ? await waitFor(target, { timeout, afterwards, judge: (now) => judge(now, cluster) })
          : undefined;
        const line = wait ? `${target.name} is restored, as system ${systemId}.` : `${target.name} will be restored.`;
        report(terminal, options, { name: target.name, done: wait, systemId }, [line]);
      }),
    );
}

function restoreInPlace(target: Target, wish: Wish): Promise<Cluster> {
  const { client, cluster, name } = target;
  const systemId = cluster.status?.systemId;
  if (wish.replaces === undefined || wish.replaces !== systemId) {
    const inPlace = systemId ? ` To give up all that ${name} holds now, add --replaces ${systemId} instead.` : "";
    throw new Error(`Nothing was changed. To restore into a new cluster, add --into NAME.${inPlace}`);
  }
  requireAwake(target);
  return client.patch(PostgresCluster, cluster.metadata, {
    json: [
      { op: "test", path: "/metadata/uid", value: cluster.metadata.uid },
      { op: "add", path: "/spec/restore", value: wish },
    ],
  });
}

/** The copy has its source's spec, and so backs up into a folder of its own in the same repository. */
function restoreInto({ client, cluster, name, namespace }: Target, into: string, wish: Wish): Promise<Cluster> {
  const restore = wish.snapshot === undefined ? { ...wish, cluster: name } : wish;
  // The autopilot may have grown the volumes beyond the spec.
  const { storageSize } = effectiveSpec(cluster.spec, { storageSize: cluster.status?.storageSize });
  const spec = { ...cluster.spec, storageSize, hibernate: false, restore };
  return client.create(PostgresCluster, { metadata: { namespace, name: into }, spec });
}

function judge(cluster: Cluster, asked: Cluster): Verdict<string | undefined> {
  const { metadata, spec, status } = cluster;
  if (JSON.stringify(spec.restore) !== JSON.stringify(asked.spec.restore))
    throw new Error("Somebody else has changed spec.restore.");
  if (status?.restore?.done && isReady(cluster)) return { done: status.systemId };
  failIfStalled(cluster);
  // A condition's message is written less often than the rest of the status.
  const running = status?.observedGeneration === metadata.generation && status?.restore?.done === false;
  const ready = hindrance(cluster, "The operator is at work");
  return { waiting: running && ready.startsWith("Restoring") ? (status.restore?.message ?? ready) : ready };
}
