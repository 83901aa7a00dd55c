import { messageOf } from "trimtab";
import { quorumInForce } from "../protocol/record.ts";
import type { Preparation } from "../protocol/report.ts";
import type { Orders } from "./cluster-view.ts";
import { collationProblem } from "./collation.ts";
import { checkUpgrade, type Target, upgradeData } from "./pg-upgrade.ts";
import type { Postmaster } from "./postmaster.ts";
import type { Parts, Turn } from "./role.ts";

const GIB: number = 2 ** 30;
const CHECK_AGAIN_MS = 30_000;

/** A member's part in a major upgrade: the check before it, and the primary's conversion of the data. */
export class Upgrader {
  #failure: { readonly term: number; readonly message: string } | undefined;
  #checked: { readonly under: string; readonly at: number; readonly verdict: Preparation } | undefined;

  failureIn(term: number | undefined): string | undefined {
    return this.#failure?.term === term ? this.#failure?.message : undefined;
  }

  async convert(parts: Parts, turn: Turn, target: Target): Promise<void> {
    try {
      await upgradeData(parts, turn, target);
    } catch (error) {
      if (!parts.signal.aborted) this.#failure = { term: turn.record.term, message: messageOf(error) };
      throw error;
    }
  }

  /**
   * Whether this member could go through an upgrade to the plan's major. Its server goes on serving meanwhile.
   * The agent's loop must wait for it, because `pg_upgrade` starts a server of its own on data that it finds stopped.
   */
  async check(parts: Parts, turn: Turn, { revision }: Orders, run: Postmaster): Promise<Preparation> {
    const under = `${turn.record.term}/${revision}`;
    if (this.#checked?.under !== under || parts.clock.monotonic() - this.#checked.at >= CHECK_AGAIN_MS) {
      const objection = await objectionTo(parts, turn, run).catch(messageOf);
      parts.signal.throwIfAborted();
      this.#checked = { under, at: parts.clock.monotonic(), verdict: { major: turn.plan.major, objection } };
    }
    return this.#checked.verdict;
  }
}

export function awaitsCheck({ record, plan }: Turn, majors: readonly number[]): boolean {
  return plan.major > record.system.major && majors.includes(plan.major) && !record.upgrade && !record.failedUpgrade;
}

async function objectionTo(parts: Parts, turn: Turn, run: Postmaster): Promise<string | undefined> {
  const { self, record, plan } = turn;
  const isPrimary = self.name === record.primary.name;
  const link = isPrimary && quorumInForce(record).count > 0;
  const sql = "select sum(pg_database_size(oid))::float8 as bytes from pg_database";
  const { bytes } = await (await run.session()).row<{ bytes: number }>(sql);
  if (!link && (await parts.volume.freeBytes()) < bytes * 1.1) {
    return `its volume has no room for a second copy of the data (up to ${Math.ceil(bytes / GIB)} GiB). Raise storageSize`;
  }
  if (!isPrimary) return undefined;
  const collation = await checkUpgrade(parts, turn, { major: plan.major, link });
  return (await collationProblem(collation, turn, run))?.message;
}
