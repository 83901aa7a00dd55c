import type { BackupPlan } from "../protocol/backup.ts";
import type { Repository } from "../protocol/repository.ts";

export type Options = Readonly<Record<string, string | number | undefined>>;

/** What pgBackRest's file can hold: it has no escapes, and trims each value. */
export function isUsableValue(value: string): boolean {
  return value !== "" && value === value.trim() && !/\p{Cc}/u.test(value);
}

export function repositoryOptions({ path, s3, passphrase }: Repository, caFile: string): Options {
  return {
    "repo1-path": path,
    ...(s3 && {
      "repo1-type": "s3",
      "repo1-s3-bucket": s3.bucket,
      "repo1-s3-region": s3.region,
      "repo1-s3-endpoint": s3.host,
      "repo1-storage-port": s3.port,
      "repo1-s3-uri-style": s3.uriStyle,
      "repo1-storage-ca-file": caFile,
      "repo1-s3-key-type": s3.key ? "shared" : "web-id",
      "repo1-s3-key": s3.key?.id,
      "repo1-s3-key-secret": s3.key?.secret,
    }),
    ...(passphrase !== undefined && { "repo1-cipher-type": "aes-256-cbc", "repo1-cipher-pass": passphrase }),
    // Its socket, TLS and HTTP layers each try again for this long and more, which multiplies to minutes.
    "io-timeout": 15,
  };
}

export function backupOptions({ compression, processes, retention }: Omit<BackupPlan, "owner">): Options {
  return {
    "compress-type": compression,
    "process-max": processes,
    "repo1-retention-full-type": retention.by,
    "repo1-retention-full": retention.amount,
    "repo1-bundle": "y",
    "repo1-block": "y",
    // The agent keeps it empty and read-only, and a restore must write it.
    exclude: "postgresql.auto.conf",
    "start-fast": "y",
    "archive-timeout": 300,
  };
}

/** One section of a pgbackrest.conf. Throws, without repeating it, for a value that the format cannot hold. */
export function renderSection(section: string, options: Options): string {
  const lines = Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (!isUsableValue(String(value)))
      throw new RangeError(`the value of pgBackRest's ${name} is not one line of text`);
    return [`${name}=${value}\n`];
  });
  return `[${section}]\n${lines.join("")}`;
}
