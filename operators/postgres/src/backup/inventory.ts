// Reads what pgBackRest says of a repository.
import { z } from "trimtab";
import type { BackupType } from "../protocol/backup.ts";
import { parseLsn } from "../protocol/wal.ts";

export const TYPE_FLAGS = { Full: "full", Differential: "diff", Incremental: "incr" } as const;
/** The annotation of a backup that names the order which it answers. */
export const ORDER_NOTE = "trimtab-order";

export interface StoredBackup {
  readonly label: string;
  readonly type: Exclude<BackupType, "Snapshot">;
  readonly started: Date;
  /** Rounded up, so that the backup is consistent at any later time. */
  readonly finished: Date;
  readonly timeline: number;
  readonly start: bigint;
  readonly stop: bigint;
  readonly databaseBytes: number;
  readonly addedBytes: number;
  readonly order: string | undefined;
}

export interface Archive {
  readonly name: string;
  readonly major: number | undefined;
  /** The oldest first. */
  readonly backups: readonly StoredBackup[];
  /** Why it cannot be read. */
  readonly problem: string | undefined;
}

const UNREADABLE = 99;

const infoSchema = z.array(
  z.object({
    name: z.string(),
    db: z.array(z.object({ version: z.string() })),
    repo: z.array(z.object({ status: z.object({ code: z.int(), message: z.string() }) })),
    backup: z.array(
      z.object({
        label: z.string(),
        type: z.enum(TYPE_FLAGS),
        timestamp: z.object({ start: z.int(), stop: z.int() }),
        archive: z.object({ start: z.string() }),
        lsn: z.object({ start: z.string(), stop: z.string() }),
        info: z.object({ size: z.int(), repository: z.object({ delta: z.int() }) }),
        annotation: z.record(z.string(), z.string()).optional(),
      }),
    ),
  }),
);

const TYPE_NAMES = { full: "Full", diff: "Differential", incr: "Incremental" } as const;

/** Reads `pgbackrest info --output=json`, which succeeds even if it cannot reach the repository. */
export function parseInfo(json: string): Archive[] {
  // An error can quote a file that it could not decrypt, byte for byte.
  return infoSchema.parse(JSON.parse(json.replace(/\p{Cc}/gu, " "))).map(({ name, db, repo: [repo], backup }) => ({
    name,
    major: db[0] && Number(db[0].version),
    problem: repo?.status.code === UNREADABLE ? causeIn(repo.status.message) : undefined,
    backups: backup.map(({ label, type, timestamp, archive, lsn, info, annotation }) => ({
      label,
      type: TYPE_NAMES[type],
      started: new Date(timestamp.start * 1000),
      finished: new Date((timestamp.stop + 1) * 1000),
      timeline: Number.parseInt(archive.start.slice(0, 8), 16),
      start: parseLsn(lsn.start),
      stop: parseLsn(lsn.stop),
      databaseBytes: info.size,
      addedBytes: info.repository.delta,
      order: annotation?.[ORDER_NOTE],
    })),
  }));
}

export interface Listing {
  /** When each WAL segment was stored, in milliseconds. */
  readonly segments: ReadonlyMap<string, number>;
  /** The path of each timeline's history file, in the archive. */
  readonly histories: ReadonlyMap<number, string>;
}

const LISTED: RegExp =
  /"([^"]*\/([0-9A-F]{8})(?:([0-9A-F]{16})-[0-9a-f]{40}(?:\.(?:zst|lz4|gz|bz2))?|\.history))":\{[^}]*"time":(\d+)/g;

/** Reads `pgbackrest repo-ls --recurse --output=json` of an archive, without making an object of each file. */
export function parseListing(json: string): Listing {
  const [segments, histories] = [new Map<string, number>(), new Map<number, string>()];
  for (const [, path = "", timeline = "", position, time] of json.matchAll(LISTED)) {
    if (position) segments.set(timeline + position, Number(time) * 1000);
    else histories.set(Number.parseInt(timeline, 16), path);
  }
  return { segments, histories };
}

/** The cause in one of pgBackRest's errors, without the requests and answers that it quotes. */
export function causeIn(text: string): string {
  const error = text.slice(Math.max(0, text.indexOf("ERROR: ")));
  const code = /<Code>(\w+)<\/Code>/.exec(error)?.[1];
  if (code) return `the object store answers ${code}: ${/<Message>([^<]{0,200})/.exec(error)?.[1] ?? "no message"}`;
  // The answer to a HEAD request has no body.
  if (/failed with 40[13]/.test(error))
    return "the object store refuses the credentials, or they lack a permission (403)";
  if (
    /CryptoError|cipher header invalid|key\/value found outside of section|'Salted__/.test(error) &&
    !/certificate|TLS/.test(error)
  ) {
    return "the archive cannot be read with this encryptionSecret, or without one";
  }
  const [said = ""] = error.split(/\n\s*(?:\*\*\*|(?:HINT|DETAIL|INFO):|\[\w+\] on (?:\d+ )?retr)/);
  return said
    .replace(/^ERROR: \[\d+\]: |raised from local-\d+ protocol: /g, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 400);
}
