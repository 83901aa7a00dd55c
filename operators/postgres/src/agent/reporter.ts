import { type Clock, type Informer, messageOf } from "trimtab";
import { Pod } from "trimtab/kinds";
import { REPORT_ANNOTATION, ROLE_LABEL } from "../api/names.ts";
import type { Report } from "../protocol/report.ts";
import { Bell } from "./bell.ts";
import { type Surroundings, watchOne } from "./cluster-view.ts";

const RETRY_MS = 5000;

/** Keeps the latest report, and the role, on the agent's own pod. Nothing waits for it, as the API server may be away. */
export class Reporter {
  readonly #surroundings: Surroundings;
  readonly #pods: Informer<typeof Pod>;
  readonly #uid: string;
  readonly #bell: Bell;
  #latest: { readonly text: string; readonly role: string | undefined } | undefined;

  constructor(surroundings: Surroundings, pod: { name: string; uid: string }, clock: Clock, signal: AbortSignal) {
    this.#surroundings = surroundings;
    this.#uid = pod.uid;
    this.#bell = new Bell(clock, signal);
    this.#pods = watchOne(surroundings, Pod, pod.name);
    this.#pods.subscribe(this.#bell.ring);
  }

  set(report: Report): void {
    const text = JSON.stringify(report);
    if (text === this.#latest?.text) return;
    this.#latest = { text, role: report.data && (report.data.standby ? "standby" : "primary") };
    const { state, problem, rejected, pendingRestart } = report;
    this.#surroundings.log.info(`member is ${state}`, { problem: problem?.message, rejected, pendingRestart });
    this.#bell.ring();
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.#pods.start(signal);
    while (!signal.aborted) {
      try {
        await this.#publish();
      } catch (error) {
        if (!signal.aborted) this.#surroundings.log.warn(`cannot report: ${messageOf(error)}`);
      }
      await this.#bell.wait(RETRY_MS);
    }
  }

  async #publish(): Promise<void> {
    const [pod] = this.#pods.list();
    if (!this.#latest || pod?.metadata.uid !== this.#uid) return;
    const { text, role } = this.#latest;
    if (pod.metadata.annotations?.[REPORT_ANNOTATION] === text && pod.metadata.labels?.[ROLE_LABEL] === role) return;
    const metadata = {
      uid: this.#uid,
      annotations: { [REPORT_ANNOTATION]: text },
      labels: { [ROLE_LABEL]: role ?? null },
    };
    await this.#surroundings.client.patch(Pod, pod.metadata, { merge: { metadata } });
  }
}
