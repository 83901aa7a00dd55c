import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sleep, systemClock, z } from "trimtab";
import type { Client } from "trimtab/client";
import { Endpoints, Pod } from "trimtab/kinds";
import type { LocalCluster } from "trimtab/testing";
import { Shell } from "../../operators/postgres/src/walkthrough/shell.ts";
import { BENCH, note } from "../measure.ts";
import { type Contender, type Login, RESERVED, type Roles, VERSION, waitFor } from "./contender.ts";
import type { Site } from "./site.ts";

export interface Variant {
  readonly title: string;
  readonly namespace: string;
  /** Patroni's settings of these names, in seconds. */
  readonly ttl: number;
  readonly loopWait: number;
  readonly retryTimeout: number;
}

export const DEFAULT_PATRONI: Variant = {
  title: "default Patroni",
  namespace: "patroni-default",
  ttl: 30,
  loopWait: 10,
  retryTimeout: 10,
};
/** Patroni raises anything lower to these, in `Config._validate_and_adjust_timeouts`. */
export const FASTEST_PATRONI: Variant = {
  title: "fastest Patroni",
  namespace: "patroni-fastest",
  ttl: 20,
  loopWait: 1,
  retryTimeout: 3,
};

/** Patroni can leave a standby that is past the fork unrepaired for good. */
const STUCK_AFTER_MS: number = 90_000;

const IMAGE: string = "localhost/patroni:bench";

/** What each member says of itself, in an annotation on its pod. */
const memberStatus = z.object({
  state: z.string(),
  replication_state: z.string().optional(),
  timeline: z.number().optional(),
});

export function loadPatroniImage(cluster: LocalCluster): Promise<void> {
  return cluster.loadImage(IMAGE, { from: `postgres:${VERSION}-trixie`, packages: ["patroni", "tini"] });
}

/** Three members of Patroni in synchronous mode, which keep their state in Kubernetes. */
export class Patroni implements Contender {
  readonly title: string;
  readonly manager: string = "patroni";
  readonly shell: Shell;
  readonly #client: Client;
  readonly #variant: Variant;
  readonly #password: string = randomBytes(16).toString("hex");

  constructor({ cluster, client }: Site, variant: Variant) {
    this.title = variant.title;
    this.shell = new Shell(cluster, variant.namespace);
    this.#client = client;
    this.#variant = variant;
  }

  async create(): Promise<void> {
    const { namespace, ttl, loopWait, retryTimeout } = this.#variant;
    const values: Readonly<Record<string, string | number>> = {
      IMAGE,
      RESERVED,
      NAMESPACE: namespace,
      PASSWORD: this.#password,
      TTL: ttl,
      LOOP_WAIT: loopWait,
      RETRY_TIMEOUT: retryTimeout,
    };
    const template = await readFile(join(BENCH, "peers/patroni/manifests.yaml"), "utf8");
    const manifests = template.replace(/\$\{(\w+)}/g, (whole, name: string) => String(values[name] ?? whole));
    await this.shell.kubectl("create", "namespace", namespace);
    const { code, stderr } = await this.shell.tryKubectl(["create", "--filename=-"], manifests);
    if (code !== 0) throw new Error(`Cannot create ${this.title}: ${stderr}`);
  }

  version(): Promise<string> {
    return this.shell.kubectl("exec", "db-0", "--", "patroni", "--version");
  }

  async login(): Promise<Login> {
    return { host: `db.${this.shell.namespace}.svc.cluster.local`, password: this.#password };
  }

  whole(): Promise<Roles> {
    let helpAt = systemClock.monotonic() + STUCK_AFTER_MS;
    return waitFor(this.shell, "Patroni is whole, with a synchronous standby", async () => {
      const [{ leader: primary }, sync] = [await this.#stored("db"), await this.#stored("db-sync")];
      const { items } = await this.#client.list(Pod, { namespace: this.shell.namespace });
      const members = items.map(({ metadata: { name, annotations } }) => ({
        name,
        ...memberStatus.parse(JSON.parse(annotations?.status ?? "{}")),
      }));
      const timeline = members.find(({ name, state }) => name === primary && state === "running")?.timeline;
      const standbys = members
        .filter((member) => member.replication_state === "streaming" && member.timeline === timeline)
        .map(({ name }) => name);
      if (primary && systemClock.monotonic() > helpAt) {
        helpAt = Number.POSITIVE_INFINITY;
        for (const { name } of members.filter(({ name }) => name !== primary && !standbys.includes(name))) {
          note(`${this.title} has not repaired ${name}, which is cloned again on request.`);
          await this.shell.kubectl("exec", primary, "--", "patronictl", "reinit", "--force", "db", name);
        }
      }
      const successor = sync.leader === primary && standbys.find((name) => name === sync.sync_standby);
      return primary && standbys.length === 2 && successor && { primary, standbys, successor };
    });
  }

  async switchOver({ primary, successor }: Roles): Promise<void> {
    const command = ["patronictl", "switchover", "--force", `--leader=${primary}`, `--candidate=${successor}`];
    await waitFor(this.shell, `${primary} has handed over`, async () => {
      // patronictl exits with 0 even if it is refused.
      const { stdout, stderr } = await this.shell.tryKubectl(["exec", primary, "--", ...command]);
      const { leader = primary } = await this.#stored("db");
      if (leader !== primary) return true;
      note(`${this.title} did not switch over:\n${stdout}${stderr}`);
      return false;
    });
  }

  async reachPhase(fraction: number): Promise<void> {
    const periodMs = this.#variant.loopWait * 1000;
    const renewed = Date.parse((await this.#stored("db")).renewTime ?? "");
    if (Number.isNaN(renewed)) throw new Error(`The leader of ${this.title} has not renewed its lease`);
    const aheadMs = (renewed + fraction * periodMs - Date.now()) % periodMs;
    await sleep(systemClock, (aheadMs + periodMs) % periodMs);
  }

  /** Patroni keeps each of its keys in the annotations of an Endpoints object. */
  async #stored(name: string): Promise<Readonly<Record<string, string>>> {
    return (await this.#client.get(Endpoints, { namespace: this.shell.namespace, name })).metadata.annotations ?? {};
  }
}
