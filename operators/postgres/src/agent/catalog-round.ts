import { messageOf } from "trimtab";
import { type Change, quoted } from "../catalog/change.ts";
import { databaseChanges, FIND_DATABASES, type FoundDatabase } from "../catalog/databases.ts";
import { extensionChange, FIND_EXTENSIONS, type FoundExtensions, inWorkingOrder } from "../catalog/extensions.ts";
import { FIND_ROLES, type FoundRole, roleChanges, roleDrops } from "../catalog/roles.ts";
import type { Catalog, DeclaredDatabase } from "../protocol/catalog.ts";
import type { Postmaster } from "./postmaster.ts";
import type { Session } from "./session.ts";

export type Connector = Pick<Postmaster, "connect">;

/** A database's owner can give its sessions a role and time limits. */
const PREPARATION: string = "set role none; set statement_timeout = '10min'";

export interface Failure {
  /** The entry, as a message names it. */
  readonly subject: string;
  readonly message: string;
}

export function subjectOf(kind: Change["kind"], name: string): string {
  return `${kind} ${quoted(name)}`;
}

/**
 * Compares the server with the catalog once, writes what differs, and gives what failed.
 * Once the signal aborts it starts nothing more, since a drop may have been called off.
 */
export async function applyOnce(server: Connector, catalog: Catalog, signal: AbortSignal): Promise<Failure[]> {
  const failures: Failure[] = [];
  const carryOut = async (session: Session, changes: readonly Change[], where = ""): Promise<void> => {
    for (const change of changes) {
      signal.throwIfAborted();
      const message = "refusal" in change ? change.refusal : await session.rows(change.sql).then(() => "", messageOf);
      if (message) failures.push({ subject: subjectOf(change.kind, change.name) + where, message });
    }
  };
  const tendExtensions = async (session: Session, { name, extensions }: DeclaredDatabase): Promise<void> => {
    const names = extensions.map((extension) => extension.name);
    let found: FoundExtensions | undefined;
    for (const extension of inWorkingOrder(extensions)) {
      found ??= await session.row<FoundExtensions>(FIND_EXTENSIONS, names);
      const change = extensionChange(extension, found);
      if (!change) continue;
      await carryOut(session, [change], ` in ${subjectOf("database", name)}`);
      found = undefined;
    }
  };

  await within(server, "postgres", async (session) => {
    const roles = await session.rows<FoundRole>(FIND_ROLES);
    await carryOut(session, roleChanges(catalog.roles, roles));
    await carryOut(session, databaseChanges(catalog.databases, await session.rows<FoundDatabase>(FIND_DATABASES)));
    await carryOut(session, roleDrops(catalog.roles, roles));
  });
  for (const database of catalog.databases) {
    if (database.absent || database.extensions.length === 0) continue;
    signal.throwIfAborted();
    await within(server, database.name, (session) => tendExtensions(session, database)).catch((error: unknown) => {
      failures.push({ subject: subjectOf("database", database.name), message: messageOf(error) });
    });
  }
  // What follows an entry's first failure is mostly its echo.
  return failures.filter(({ subject }, index) => failures.findIndex((each) => each.subject === subject) === index);
}

async function within(server: Connector, database: string, work: (session: Session) => Promise<void>): Promise<void> {
  const session = await server.connect({ database });
  try {
    await session.rows(PREPARATION);
    await work(session);
  } finally {
    session.close();
  }
}
