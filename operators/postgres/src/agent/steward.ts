import { backoffMs, type Clock, messageOf } from "trimtab";
import { parseCatalog } from "../protocol/catalog.ts";
import { CATALOG_KEY, type Credentials } from "../protocol/credentials.ts";
import type { CatalogState } from "../protocol/report.ts";
import { applyOnce, type Connector, type Failure, subjectOf } from "./catalog-round.ts";

const RETRY = { firstMs: 1000, capMs: 30_000 } as const;
/** How often changes made by hand are looked for. */
const REVIEW_MS = 180_000;
const SHOWN = { failures: 5, characters: 300 } as const;

/** One version of the catalog, and how it has fared. */
interface Task {
  readonly text: string;
  readonly replaced: AbortController;
  state: CatalogState;
  failures: number;
  dueAt: number;
}

/**
 * Keeps the declared roles, databases and extensions on one run of a primary, beside the agent's loop.
 * Its commits wait for no standby, so a failover can lose them. The next primary's steward starts from nothing.
 */
export class Steward {
  readonly #server: Connector;
  readonly #clock: Clock;
  #task: Task | undefined;
  #busy: boolean = false;

  constructor(server: Connector, clock: Clock) {
    this.#server = server;
    this.#clock = clock;
  }

  /** Called at each turn of the loop while the primary is open. It returns at once. */
  tend({ [CATALOG_KEY]: text }: Pick<Credentials, typeof CATALOG_KEY>): CatalogState {
    if (text !== this.#task?.text) {
      this.#task?.replaced.abort();
      const fresh = { replaced: new AbortController(), state: { pending: true }, failures: 0, dueAt: -Infinity };
      this.#task = text === undefined ? undefined : { text, ...fresh };
    }
    const task = this.#task;
    if (!task) return { pending: false };
    if (!this.#busy && this.#clock.monotonic() >= task.dueAt) void this.#work(task);
    return task.state;
  }

  async #work(task: Task): Promise<void> {
    this.#busy = true;
    try {
      const catalog = parseCatalog(task.text);
      const failures = await applyOnce(this.#server, catalog, task.replaced.signal);
      const settledRoles = catalog.roles
        .filter(({ logins }) => logins.own && logins.alternate)
        .map(({ name }) => name)
        .filter((name) => !failures.some(({ subject }) => subject === subjectOf("role", name)));
      task.state = { pending: false, problem: describe(failures), settledRoles };
    } catch (error) {
      task.state = { pending: false, problem: `Roles and databases cannot be checked: ${messageOf(error)}` };
    }
    task.failures = task.state.problem ? task.failures + 1 : 0;
    task.dueAt = this.#clock.monotonic() + (task.failures > 0 ? backoffMs(RETRY, task.failures) : REVIEW_MS);
    this.#busy = false;
  }
}

function describe(failures: readonly Failure[]): string | undefined {
  const shown = failures
    .slice(0, SHOWN.failures)
    .map(({ subject, message }) => `For ${subject}: ${message.slice(0, SHOWN.characters)}`);
  const more = failures.length - shown.length;
  return [...shown, ...(more > 0 ? [`${more} more have failed`] : [])].join(". ") || undefined;
}
