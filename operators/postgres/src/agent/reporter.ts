import { type Clock, type Informer, type Live, messageOf } from "trimtab";
import { Pod } from "trimtab/kinds";
import { REPORT_ANNOTATION, ROLE_LABEL } from "../api/names.ts";
import type { Report } from "../protocol/report.ts";
import { Bell } from "./bell.ts";
import { type Surroundings, watchOne } from "./cluster-view.ts";

const RETRY_MS = 5000;
/** kube-proxy takes one change a second, and that of the read-write Service must not queue behind one of a label. */
const ROLE_DELAY_MS = 2000;

/** Keeps the latest report, and the role, on the agent's own pod. Nothing waits for it, as the API server may be away. */
export class Reporter {
  readonly #surroundings: Surroundings;
  readonly #pods: Informer<typeof Pod>;
  readonly #uid: string;
  readonly #bell: Bell;
  readonly #clock: Clock;
  #roleSince: number = 0;
  #logged: string | undefined;
  #latest: { readonly text: string; readonly role: string | undefined } | undefined;

  constructor(surroundings: Surroundings, pod: { name: string; uid: string }, clock: Clock, signal: AbortSignal) {
    this.#surroundings = surroundings;
    this.#uid = pod.uid;
    this.#clock = clock;
    this.#bell = new Bell(clock, signal);
    this.#pods = watchOne(surroundings, Pod, pod.name);
    this.#pods.subscribe(this.#bell.ring);
  }

  /** The agent's own pod, as last seen. */
  get pod(): Live<typeof Pod> | undefined {
    return this.#pods.list().find(({ metadata }) => metadata.uid === this.#uid);
  }

  /** Calls `listener` whenever that annotation of the pod changes. */
  onAnnotation(name: string, listener: () => void): void {
    let last: string | undefined;
    this.#pods.subscribe(() => {
      const value = this.pod?.metadata.annotations?.[name];
      if (value !== last) listener();
      last = value;
    });
  }

  set(report: Report): void {
    const text = JSON.stringify(report);
    if (text === this.#latest?.text) return;
    const role = report.data && (report.data.standby ? "standby" : "primary");
    if (role !== this.#latest?.role) {
      this.#roleSince = this.#clock.monotonic();
      this.#clock.after(ROLE_DELAY_MS + 10, this.#bell.ring);
    }
    this.#latest = { text, role };
    const { state, problem, rejected, pendingRestart, archive, restore } = report;
    const details = {
      problem: problem?.message,
      rejected,
      pendingRestart,
      archiving: archive?.problem,
      backup: archive?.order,
      restore,
    };
    const entry = JSON.stringify([state, details]);
    if (entry !== this.#logged) this.#surroundings.log.info(`member is ${state}`, details);
    this.#logged = entry;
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
    const { text } = this.#latest;
    const label = pod.metadata.labels?.[ROLE_LABEL];
    const role = label && this.#clock.monotonic() - this.#roleSince < ROLE_DELAY_MS ? label : this.#latest.role;
    if (pod.metadata.annotations?.[REPORT_ANNOTATION] === text && label === role) return;
    const metadata = {
      uid: this.#uid,
      annotations: { [REPORT_ANNOTATION]: text },
      labels: { [ROLE_LABEL]: role ?? null },
    };
    await this.#surroundings.client.patch(Pod, pod.metadata, { merge: { metadata } });
  }
}
