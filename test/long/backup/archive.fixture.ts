import type { Database } from "../../../operators/postgres/src/database.fixture.ts";

/** A cluster that holds restored data for a moment. */
export const SMALL = { replicas: 1, version: "16", storageSize: "1Gi", deletionPolicy: "Delete" };

/** Waits until all that has been committed so far can be restored, and gives `status.backup`. */
export function archived(db: Database) {
  const now = new Date().toISOString();
  return db.until("the present moment can be restored", async () => {
    const { backup } = await db.status();
    return backup?.restorableUntil > now && backup;
  });
}

export function remove(db: Database) {
  return db.shell.kubectl("delete", `pgc/${db.name}`, "--timeout=170s");
}

/** Makes a cluster, gives it to `look` once it is Ready, and deletes it. */
export async function withCopy<T>(db: Database, name: string, spec: object, look: (copy: Database) => Promise<T>) {
  const copy = db.sibling(name);
  await copy.create({ ...SMALL, ...spec });
  await copy.ready();
  const result = await look(copy);
  await copy.shell.kubectl("delete", `pgc/${name}`, "--wait=false");
  return result;
}
