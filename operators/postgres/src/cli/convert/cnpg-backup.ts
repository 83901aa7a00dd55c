import { Cron } from "croner";
import type { Companions } from "./companions.ts";
import type { Draft, Target } from "./draft.ts";
import type { Field, Mapping } from "./field.ts";

const BARMAN_PLUGIN = "barman-cloud.cloudnative-pg.io";
const S3: Target = ["backup", "repository", "s3"];
const DAYS: Readonly<Record<string, number>> = { d: 1, w: 7, m: 31 };
const NAMED_SCHEDULES: ReadonlyMap<string, string> = new Map([
  ["@hourly", "0 0 * * * *"],
  ["@daily", "0 0 0 * * *"],
  ["@midnight", "0 0 0 * * *"],
  ["@weekly", "0 0 0 * * 0"],
  ["@monthly", "0 0 0 1 * *"],
  ["@yearly", "0 0 0 1 1 *"],
  ["@annually", "0 0 0 1 1 *"],
]);

/** Barman's settings, which a Cluster holds itself or in an ObjectStore. */
interface Store {
  readonly configuration: Field;
  readonly retention: Field;
}

/** Carries over where a Cluster's backups go, and when they are taken. */
export function carryBackup(draft: Draft, spec: Field, companions: Companions): void {
  const backup = spec.at("backup");
  const schedules = companions.ofCluster("ScheduledBackup");
  const store = storeOf(spec, companions);
  if (!store || !carryRepository(draft, store.configuration)) {
    const wanted = [store?.configuration, backup, ...schedules].filter((field) => field?.exists);
    for (const field of wanted) field?.drop("There is no repository for backups.");
    const needs = "an S3 bucket over HTTPS, with both keys in one Secret or a web identity, or a volume";
    draft.ask("spec.backup", `Where backups go, or there are none. It takes ${needs}.`);
    return;
  }
  const { configuration, retention } = store;
  configuration.note("Barman's backups stay where they are, and cannot be restored here. New ones go beside them.");
  backup.ignoreDefaults({
    target: "prefer-standby",
    volumeSnapshot: { online: true, snapshotOwnerReference: "none", onlineConfiguration: { waitForArchive: true } },
  });
  carryRetention(draft, retention);
  for (const compression of [configuration.at("data", "compression"), configuration.at("wal", "compression")]) {
    const ours = compression.choice({ gzip: "gz", lz4: "lz4", zstd: "zst" });
    const chosen = draft.get(["backup", "compression"]) ?? ours;
    if (chosen === ours) draft.set(["backup", "compression"], ours, compression);
    else compression.drop("WAL is compressed as the data is.");
  }
  draft.carry(["backup", "processes"], configuration.at("data", "jobs"));
  draft.carry(["backup", "volumeSnapshotClass"], backup.at("volumeSnapshot", "className"));
  for (const schedule of schedules) carrySchedule(draft, schedule);
  if (!draft.get(["backup", "schedules"])) backup.note("No schedule was carried over, so the default ones apply.");
}

function storeOf(spec: Field, companions: Companions): Store | undefined {
  for (const plugin of spec.at("plugins").items()) {
    if (plugin.at("name").value !== BARMAN_PLUGIN || plugin.at("enabled").value === false) continue;
    const name = plugin.at("parameters", "barmanObjectName");
    const store = companions.named("ObjectStore", name.text());
    if (!store) {
      plugin.drop("Its ObjectStore is not in the input. Convert both together.");
      continue;
    }
    for (const field of [name, plugin.at("name"), plugin.at("enabled"), plugin.at("isWALArchiver")]) field.use();
    store.ignoreDefaults({ instanceSidecarConfiguration: { logLevel: "info", retentionPolicyIntervalSeconds: 1800 } });
    return { configuration: store.at("configuration"), retention: store.at("retentionPolicy") };
  }
  const configuration = spec.at("backup", "barmanObjectStore");
  return configuration.exists ? { configuration, retention: spec.at("backup", "retentionPolicy") } : undefined;
}

/** All or nothing: with its endpoint left out, say, backups would go to another bucket of the same name. */
function carryRepository(draft: Draft, store: Field): boolean {
  const [destination, endpoint] = [store.at("destinationPath"), store.at("endpointURL")];
  const [, bucket, path] = /^s3:\/\/([^/]+)\/?(.*)$/.exec(destination.text() ?? "") ?? [];
  if (!bucket) {
    destination.drop("It should be an s3:// address. Azure's and Google's own protocols are not spoken.");
    return false;
  }
  const login = loginOf(store.at("s3Credentials"));
  if (!login) return false;
  const s3 = { bucket, ...(endpoint.exists && { endpoint: endpoint.value }), ...login.fields };
  if (!draft.set(["backup", "repository"], { s3, ...(path && { path }) }, destination, endpoint)) return false;
  for (const field of login.from) field.use();
  const [name, key] = [store.at("endpointCA", "name"), store.at("endpointCA", "key")];
  if (name.exists) draft.set([...S3, "caSecret"], { name: name.value, key: key.value ?? "ca.crt" }, name, key);
  const region = store.at("s3Credentials", "region");
  region.drop("The region is written in the spec, not read from a Secret.");
  if (region.exists || !endpoint.exists)
    draft.ask(`spec.${S3.join(".")}.region`, "The bucket's, unless it is us-east-1.");
  return true;
}

function loginOf(credentials: Field): { readonly fields: Mapping; readonly from: readonly Field[] } | undefined {
  const role = credentials.at("inheritFromIAMRole");
  if (role.flag()) {
    role.note("Only a web identity works, not the node's own role. It must trust the new pods' ServiceAccount.");
    return { fields: { workloadIdentity: true }, from: [role] };
  }
  const [id, secret] = [credentials.at("accessKeyId"), credentials.at("secretAccessKey")];
  const name = id.at("name").text();
  if (name === undefined || name !== secret.at("name").text()) {
    credentials.drop("Both keys must be in one Secret.");
    return undefined;
  }
  const keys = { accessKeyIdKey: id.at("key").text(), secretAccessKeyKey: secret.at("key").text() };
  const from = [role, id.at("name"), id.at("key"), secret.at("name"), secret.at("key")];
  return { fields: { credentialsSecret: { name, ...keys } }, from };
}

function carryRetention(draft: Draft, policy: Field): void {
  const [, count, unit = ""] = /^(\d+)([dwm])$/.exec(policy.text() ?? "") ?? [];
  if (count && draft.set(["backup", "retention"], { days: Number(count) * (DAYS[unit] ?? 1) }, policy)) return;
  policy.drop('It should be like "30d", "4w" or "6m".');
  policy.note("Old backups are removed by the default retention. Write spec.backup.retention to keep more.");
}

function carrySchedule(draft: Draft, from: Field): void {
  if (from.at("suspend").flag()) {
    from.drop("It is suspended.");
    return;
  }
  from.ignoreDefaults({ suspend: false, backupOwnerReference: "none", pluginConfiguration: { name: BARMAN_PLUGIN } });
  const [schedule, method] = [from.at("schedule"), from.at("method")];
  const type = method.choice({ barmanObjectStore: "Full", plugin: "Full", volumeSnapshot: "Snapshot" }) ?? "Full";
  const text = schedule.text()?.trim() ?? "";
  const [second = "", ...fields] = (NAMED_SCHEDULES.get(text) ?? text).replaceAll("?", "*").split(/\s+/);
  const line = (fields.length === 4 ? [...fields, "*"] : fields).join(" ");
  if (!/^[0-5]?\d$/.test(second) || !isCronLine(line)) {
    schedule.drop("It should be a cron line of six fields, with one second first.");
  } else if (draft.add(["backup", "schedules"], { type, schedule: line }, schedule, method)) {
    if (fields.length === 4)
      schedule.note(`CloudNativePG reads the first of five fields as seconds, so it is "${line}".`);
    if (from.at("immediate").flag()) from.at("immediate").use();
    from.at("immediate").drop("The first backup is always taken at once.");
  }
}

function isCronLine(line: string): boolean {
  try {
    return /^([\w*,/-]+ ){4}[\w*,/-]+$/.test(line) && new Cron(line).nextRun() !== null;
  } catch {
    return false;
  }
}
