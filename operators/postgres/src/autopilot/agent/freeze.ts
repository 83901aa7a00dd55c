import { type Clock, messageOf } from "trimtab";
import type { Outcome } from "../readings.ts";
import type { Connector } from "./samples.ts";

const AGE = (xid: string, multixact: string): string => `greatest(age(${xid}), mxid_age(${multixact}))`;

const DATABASES: string = `select datname as name, years as age
  from pg_database, ${AGE("datfrozenxid", "datminmxid")} as years
  where datallowconn and datconnlimit <> -2 order by years desc`;

/** A name from `regclass` is quoted, and qualified. The temporary tables of other sessions cannot be vacuumed. */
const TABLES: string = `select c.oid::regclass::text as name
  from pg_class c left join pg_class t on t.oid = c.reltoastrelid,
    greatest(${AGE("c.relfrozenxid", "c.relminmxid")},
      case when t.oid is not null then ${AGE("t.relfrozenxid", "t.relminmxid")} end) as years
  where c.relkind in ('r', 'm') and c.relpersistence <> 't' and c.relfrozenxid <> '0' and years >= $1
  order by years desc`;

/** A database's owner can give its sessions a role. The delay is that of autovacuum, with five times its allowance. */
const PREPARATION: string = "set role none; set vacuum_cost_delay = '2ms'; set vacuum_cost_limit = 1000";

export interface Round {
  /** Tables of at least this age are frozen. */
  readonly age: number;
  readonly budgetMs: number;
  readonly isWanted: () => boolean;
}

/** Freezes old tables one at a time, the oldest first. It waits for no lock, and takes none that stops a client. */
export async function freezeOldTables(server: Connector, round: Round, clock: Clock): Promise<Omit<Outcome, "id">> {
  const deadline = clock.monotonic() + round.budgetMs;
  const databases = async (): Promise<{ name: string; age: number }[]> => {
    const session = await server.connect();
    return session.rows<{ name: string; age: number }>(DATABASES).finally(() => session.close());
  };
  let [tried, cutShort] = [0, false];
  let failure: string | undefined;
  const before = await databases();
  for (const { name: database } of before.filter(({ age }) => age >= round.age)) {
    const fail = (error: unknown): void => {
      failure ??= `In database ${JSON.stringify(database)}: ${messageOf(error).slice(0, 300)}`;
    };
    const session = cutShort ? undefined : await server.connect({ database }).catch(fail);
    if (!session) continue;
    try {
      await session.rows(PREPARATION);
      for (const { name } of await session.rows<{ name: string }>(TABLES, round.age)) {
        cutShort = !round.isWanted() || (tried > 0 && clock.monotonic() >= deadline);
        if (cutShort || !session.open) break;
        tried++;
        // To truncate takes an exclusive lock, which also cancels queries on the standbys.
        await session.rows(`vacuum (freeze, skip_locked, truncate off) ${name}`).catch(fail);
      }
    } catch (error) {
      fail(error);
    } finally {
      session.close();
    }
  }

  const [oldest] = await databases();
  const ok = (oldest?.age ?? 0) < 2 * round.age;
  const cause = cutShort
    ? "The round ended before the last table"
    : "A table is locked, or is another session's temporary one, or a transaction is old";
  const summary = `has vacuumed ${tried} tables, and the greatest age went from ${before[0]?.age} to ${oldest?.age}`;
  return { ok, message: ok ? summary : `${summary}. ${failure ?? cause}` };
}
