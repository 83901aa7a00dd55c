import { randomUUID } from "node:crypto";
import { until } from "trimtab/testing";
import { READINGS_ANNOTATION } from "../../../operators/postgres/src/autopilot/readings.ts";
import { type Database, database } from "../../../operators/postgres/src/database.fixture.ts";
import { sizedStorage } from "../sized-storage.fixture.ts";

const PATIENCE_SECONDS = 75;

/** Windows and cool-downs for a test, which has seconds. */
export const BRISK = { window: "2s", coolDown: "1s" };

/** A database on volumes that have their size, measured every second. */
export function piloted(spec: object, autopilot: object) {
  const db = database({
    version: "16.2",
    storageClass: sizedStorage(),
    ...spec,
    autopilot: { intervalSeconds: 1, ...autopilot },
  });
  return { db, pilot: new Pilot(db) };
}

class Pilot {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  set(autopilot: object) {
    return this.#db.change({ autopilot });
  }

  async status() {
    return (await this.#db.get("pgc/db")).status.autopilot;
  }

  async readings() {
    const { items } = await this.#db.get("pods");
    return items.flatMap(({ metadata }) => metadata.annotations?.[READINGS_ANNOTATION] ?? []).map(JSON.parse);
  }

  until<T>(what: string, probe: () => T | Promise<T>) {
    const explain = async () => {
      const events = await this.#db.shell.kubectl("events", "--for=pgc/db");
      const logs = await this.#db.shell.kubectl("logs", "--selector=db.example.com/cluster", "--prefix", "--tail=12");
      const seen = [(await this.#db.get("pgc/db")).status, ...(await this.readings())];
      return [...seen.map((each) => JSON.stringify(each)), events, logs].join("\n");
    };
    return until(what, probe, { timeoutMs: PATIENCE_SECONDS * 1000, explain });
  }

  /** Waits for an Event, and prints it. */
  async event(reason: string, message: RegExp) {
    const probe = async () => (await this.#db.events(reason)).find((note) => message.test(note));
    const note = await this.until(`an Event ${reason} says ${message}`, probe);
    console.log(`${reason}: ${note}`);
    return note;
  }

  /** Has each of some clients send a statement again and again through a Service, for as long as `meanwhile` takes. */
  async underLoad({ sql, clients = 1, service = "rw" }, meanwhile: () => Promise<unknown>) {
    const uri = (await this.#db.uri()).replace("@db-rw.", `@db-${service}.`);
    const file = `/tmp/load-${randomUUID()}`;
    const script = `echo "$1" >$0.sql; pgbench --no-vacuum --file=$0.sql --client=$2 --time=${3 * PATIENCE_SECONDS} "$3" &
      while kill -0 $! && [ ! -e $0 ]; do sleep 0.2; done; kill $!`;
    const { shell } = this.#db;
    // The primary's pod is the last that a rollout replaces.
    const exec = ["exec", (await this.#db.roles()).primary, "--container=postgres", "--"];
    const running = shell.tryKubectl([...exec, "bash", "-c", script, file, sql, String(clients), uri]);
    try {
      await meanwhile();
    } finally {
      await shell.tryKubectl([...exec, "touch", file]);
      const { stderr } = await running;
      if (stderr) console.log(`pgbench: ${stderr}`);
    }
  }
}
