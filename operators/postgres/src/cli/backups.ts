import type { Command } from "commander";
import { BACKREST } from "../api/paths.ts";
import { PostgresBackup } from "../api/postgres-backup.ts";
import { type Archive, parseInfo } from "../backup/inventory.ts";
import { formatLsn } from "../protocol/wal.ts";
import { clusterCommand, jsonOption } from "./arguments.ts";
import { askPod } from "./kubectl.ts";
import { podsOf, requireAwake, requireBackups, type Target, withTarget } from "./target.ts";
import { type Reporting, report, type Terminal, table } from "./terminal.ts";

export function registerBackups(program: Command, terminal: Terminal): void {
  clusterCommand(program, "backups", "List what can be restored, from every archive of this name")
    .addOption(jsonOption())
    .action((name: string, options: Reporting, command: Command) =>
      withTarget(command, terminal, name, async (target) => {
        requireBackups(target);
        requireAwake(target);
        const archives = await archivesOf(target);
        const copies = archives.flatMap(({ name: archive, major, backups }) =>
          backups.map(({ label, type, finished, stop, addedBytes: bytes }) => {
            return { archive, major, name: label, type, finished: finished.toISOString(), lsn: formatLsn(stop), bytes };
          }),
        );
        const backups = [...copies, ...(await snapshotsOf(target))].sort((a, b) =>
          a.finished.localeCompare(b.finished),
        );
        const unreadable = archives.flatMap(({ name, problem }) => (problem ? [{ archive: name, problem }] : []));
        const { archive, restorableFrom, restorableUntil } = target.cluster.status?.backup ?? {};
        const rows = backups.map((each) => {
          const size = each.bytes === undefined ? "" : `${(each.bytes / 2 ** 20).toFixed(1)} MiB`;
          return [each.archive ?? "", each.name, each.type, each.finished, each.lsn ?? "", size];
        });
        report(terminal, options, { name, archive, restorableFrom, restorableUntil, backups, unreadable }, [
          restorableFrom
            ? `Archive ${archive} can be restored from ${restorableFrom} until ${restorableUntil ?? "the end of its last backup"}.`
            : `The present data of ${name} cannot be restored yet.`,
          ...(rows.length > 0
            ? ["", ...table([["ARCHIVE", "BACKUP", "TYPE", "FINISHED", "LSN", "STORED"], ...rows])]
            : []),
          ...unreadable.map((each) => `Archive ${each.archive} cannot be read: ${each.problem}`),
        ]);
      }),
    );
}

/** Only the pods can reach the repository. */
async function archivesOf(target: Target): Promise<Archive[]> {
  const command = [BACKREST.program, `--config=${BACKREST.own}/pgbackrest.conf`, "--output=json", "info"];
  let failure = "it has no pod";
  for (const { metadata } of await podsOf(target, target.terminal.signal)) {
    const answer = await askPod(target, metadata.name, command);
    if ("output" in answer) return parseInfo(answer.output);
    failure = `${metadata.name}: ${answer.failure}`;
  }
  throw new Error(`The repository of ${target.name} cannot be read: ${failure}`);
}

interface Row {
  readonly archive: string | undefined;
  readonly name: string;
  readonly type: string;
  readonly finished: string;
  readonly lsn: string | undefined;
  readonly bytes?: undefined;
}

async function snapshotsOf({ client, namespace, name, terminal: { signal } }: Target): Promise<Row[]> {
  return (await client.list(PostgresBackup, { namespace, signal })).items.flatMap(({ metadata, spec, status }) =>
    spec.cluster === name && spec.type === "Snapshot" && status?.phase === "Succeeded"
      ? [
          {
            archive: status.archive,
            name: metadata.name,
            type: spec.type,
            finished: status.finished ?? "",
            lsn: status.lsn,
          },
        ]
      : [],
  );
}
