import { dnsLabel, dnsSubdomain, withRules, z } from "trimtab";
import { ARCHIVE_NAME, BACKUP_LABEL, LSN, ZONED_TIME } from "../protocol/restore.ts";
import { repositorySpec, secretValue } from "./repository.ts";

const server = z.object({
  host: z
    .string()
    .max(253)
    .regex(/^[A-Za-z0-9:][A-Za-z0-9.:-]*$/, "write one host name or address"),
  port: z.int().min(1).max(65_535).default(5432),
  user: z.string().min(1).max(63).describe("A role with the REPLICATION attribute."),
  passwordSecret: secretValue("password").describe("That role's password."),
  sslMode: z
    .enum(["disable", "require", "verify-ca", "verify-full"])
    .default("verify-full")
    .describe("As libpq's sslmode."),
  caSecret: secretValue("ca.crt").optional().describe("The server's CA, if it is not a public one."),
});

const count = (...fields: string[]): string => fields.map((field) => `(has(self.${field}) ? 1 : 0)`).join(" + ");

export const restoreSpec = withRules(
  z.object({
    repository: repositorySpec.optional().describe("Where the archive is. That of spec.backup unless given."),
    cluster: dnsLabel().optional().describe("The cluster that wrote the archive. This one's name unless given."),
    namespace: dnsLabel().optional().describe("That cluster's namespace. This one's unless given."),
    archive: z
      .string()
      .max(40)
      .regex(ARCHIVE_NAME, "write an archive's name, as status.backup.archive or kubectl pgc backups gives it")
      .optional()
      .describe("One of that cluster's archives. The newest that can reach the target unless given."),
    time: z
      .string()
      .max(40)
      .regex(ZONED_TIME, 'write a time with its zone, such as "2026-05-28T12:00:00Z" or "2026-05-28T14:00:00+02:00"')
      .optional()
      .describe("Restores the commits made until this time. With no target, all that the archive holds is restored."),
    lsn: z
      .string()
      .max(17)
      .regex(LSN, 'write a WAL position, such as "0/3000060"')
      .optional()
      .describe("Restores the WAL before this position."),
    backup: z
      .string()
      .max(40)
      .regex(BACKUP_LABEL, 'write a backup\'s label, such as "20260528-010000F"')
      .optional()
      .describe("Restores this backup, as it was when it ended."),
    snapshot: dnsSubdomain()
      .optional()
      .describe(
        "A PostgresBackup of type Snapshot, whose volume a new cluster starts from. WAL comes from its archive.",
      ),
    server: server.optional().describe("A running PostgreSQL of the same major, to copy in place of an archive."),
    replaces: z
      .string()
      .max(20)
      .regex(/^\d+$/, "write status.systemId, in quotes")
      .optional()
      .describe("Confirms that the data which this cluster has now is to be given up: its status.systemId."),
  }),
  { rule: `${count("time", "lsn", "backup")} <= 1`, message: "write at most one of time, lsn and backup" },
  {
    rule: `!has(self.server) || ${count("repository", "cluster", "namespace", "archive", "time", "lsn", "backup", "snapshot")} == 0`,
    message: "a server is copied as it is now: remove every other field but replaces",
  },
  {
    rule: `!has(self.snapshot) || ${count("cluster", "namespace", "archive", "backup", "replaces")} == 0`,
    message:
      "a snapshot names its own archive, and starts only a new cluster: keep only repository, time or lsn beside it",
  },
);

export const restoreStatus = z.object({
  id: z.string().describe("A digest of spec.restore."),
  requested: z.string().describe("When the operator first saw it."),
  done: z.boolean().describe("Whether this cluster's data came from it."),
  message: z.string().describe("How far it is, or why it has failed."),
});

export type RestoreSpec = z.output<typeof restoreSpec>;
