import type { Client } from "../../../client/client.ts";
import { ApiError, ConnectionError } from "../../../client/errors.ts";
import type { ListOptions } from "../../../client/options.ts";
import type { Clock } from "../../../runtime/clock.ts";
import { Semaphore } from "../../../runtime/semaphore.ts";
import type { Kind, Live } from "../../../schema/kind.ts";
import type { Check, Gap } from "../finding.ts";
import { resourceOf } from "../written-kinds.ts";

const MOST_OBJECTS: number = 20_000;
const AT_ONCE: number = 8;

export interface Scan extends ListOptions {
  /** The checks that suffer if the list cannot be read. */
  readonly checks: readonly Check[];
  readonly most?: number | undefined;
  /** Reading only the first `most` is no gap. */
  readonly mayStop?: boolean | undefined;
  /** Sees a failure first, and says whether that deals with it. */
  readonly expects?: ((error: Error) => boolean) | undefined;
}

/** How much of a list was read, and from where to watch it. */
export interface Scanned {
  readonly complete: boolean;
  readonly namespace: string | undefined;
  readonly resourceVersion: string;
}

/** Makes the doctor's requests, a few at a time. One that fails becomes a gap, and the examination goes on. */
export class Reader {
  readonly client: Client;
  readonly clock: Clock;
  readonly gaps: Gap[] = [];
  readonly notes: string[] = [];
  readonly #fallback: string;
  readonly #places: Semaphore = new Semaphore(AT_ONCE);

  /** `fallback` is the namespace that is read where the whole cluster may not be. */
  constructor(client: Client, clock: Clock, fallback: string) {
    this.client = client;
    this.clock = clock;
    this.#fallback = fallback;
  }

  /** `what` completes "you may not ...". */
  async attempt<Value>(what: string, checks: readonly Check[], call: () => Promise<Value>): Promise<Value | undefined> {
    const release = await this.#places.acquire(new AbortController().signal);
    try {
      return await call();
    } catch (error) {
      this.miss(what, checks, error);
      return undefined;
    } finally {
      release();
    }
  }

  /** The server's own words are left out, since they can quote an object or a webhook. */
  miss(what: string, checks: readonly Check[], error: unknown): void {
    if (error instanceof ConnectionError) this.gaps.push({ checks, reason: `No answer came when asked to ${what}.` });
    else if (!(error instanceof ApiError)) throw error;
    else if (error.code === 403) this.gaps.push({ checks, reason: `You may not ${what}.` });
    else this.gaps.push({ checks, reason: `The API server answered ${error.code} when asked to ${what}.` });
  }

  /** Hands over the objects of a list one by one, so that only a page of them is ever held. */
  async scan<K extends Kind>(kind: K, scan: Scan, take: (object: Live<K>) => void): Promise<Scanned | undefined> {
    const { checks, namespace, most = MOST_OBJECTS, mayStop, expects, ...options } = scan;
    const resource = resourceOf(kind);
    const everywhere = kind.scope === "Namespaced" && namespace === undefined;
    const read = async (namespace: string | undefined): Promise<Scanned> => {
      let [count, resourceVersion] = [0, ""];
      for await (const page of this.client.pages(kind, { ...options, namespace })) {
        resourceVersion = page.resourceVersion;
        for (const object of page.items) {
          if (++count <= most) take(object);
        }
        if (count <= most) continue;
        const reason = `Only the first ${most} ${resource} were read.`;
        if (mayStop) this.notes.push(reason);
        else this.gaps.push({ checks, reason });
        return { complete: false, namespace, resourceVersion };
      }
      return { complete: true, namespace, resourceVersion };
    };
    const what = `list ${resource}${everywhere ? " in all namespaces" : namespace ? ` in ${namespace}` : ""}`;
    return this.attempt(what, checks, async () => {
      try {
        return await read(namespace);
      } catch (error) {
        if (error instanceof Error && expects?.(error)) return undefined;
        const part =
          everywhere &&
          error instanceof ApiError &&
          error.code === 403 &&
          (await read(this.#fallback).catch(() => false as const));
        if (!part) throw error;
        this.gaps.push({ checks, reason: `You may not ${what}, so only ${this.#fallback} was read.` });
        return { ...part, complete: false };
      }
    });
  }
}
