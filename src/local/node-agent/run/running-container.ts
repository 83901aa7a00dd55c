import { type Clock, sleep } from "../../../runtime/clock.ts";
import { messageOf } from "../../../runtime/errors.ts";
import type { Occurrence } from "../events.ts";
import type { ContainerSpec } from "../pod.ts";
import { type Probe, perform, type Target } from "./actions.ts";
import { expand } from "./environment.ts";
import { verdictsOf } from "./prober.ts";
import { Wakeup } from "./wakeup.ts";

type Hook = NonNullable<NonNullable<ContainerSpec["lifecycle"]>["preStop"]>;

export interface Observer {
  /** The pod's `terminationGracePeriodSeconds`. */
  readonly graceSeconds: number;
  record(occurrence: Occurrence): void;
  onHealth(health: { started: boolean; ready: boolean }): void;
}

/** However little of the grace period is left, a container gets this long between SIGTERM and SIGKILL. */
const SHORTEST_GRACE_MS: number = 2000;

/** One run of a container, from its start to its exit: its hooks, its probes and its orderly end. */
export class RunningContainer {
  readonly target: Target;
  readonly #clock: Clock;
  readonly #observer: Observer;
  readonly #startedAt: number;
  readonly #exited = new AbortController();
  /** Aborts when the container exits or is told to. Readiness is probed to the very end, liveness only until then. */
  readonly #ending = new AbortController();
  readonly #wakeup: Wakeup;
  #deadline = Number.POSITIVE_INFINITY;

  constructor(clock: Clock, target: Target, observer: Observer) {
    this.target = target;
    this.#clock = clock;
    this.#observer = observer;
    this.#startedAt = clock.monotonic();
    this.#wakeup = new Wakeup(clock);
    void target.process.exited.then(() => {
      this.#ending.abort();
      this.#exited.abort();
    });
    void this.#watch();
  }

  /** Runs `preStop`, sends SIGTERM, and SIGKILL at the monotonic deadline. A later call can bring that forward. */
  stop(deadline: number, why: string): void {
    this.#deadline = Math.min(this.#deadline, deadline);
    this.#wakeup.ring();
    if (this.#ending.signal.aborted) return;
    this.#ending.abort();
    this.#observer.record({ type: "Normal", reason: "Killing", message: why });
    void this.#shutDown();
  }

  /** Stops the container within its grace period, so that the restart policy decides what follows. */
  restart(why: string, graceSeconds: number = this.#observer.graceSeconds): void {
    const message = `Container ${this.target.container.name} ${why}, will be restarted`;
    this.stop(this.#clock.monotonic() + graceSeconds * 1000, message);
  }

  async #watch(): Promise<void> {
    const { lifecycle, startupProbe, livenessProbe, readinessProbe } = this.target.container;
    if (lifecycle?.postStart && !(await this.#hook("PostStart", lifecycle.postStart))) {
      return this.restart("failed its postStart hook");
    }
    if (startupProbe) {
      const { value: passed } = await this.#verdicts("Startup", startupProbe, this.#ending.signal).next();
      if (!passed) return this.#fail("startup", startupProbe);
    }
    if (this.#exited.signal.aborted) return;
    this.#observer.onHealth({ started: true, ready: !readinessProbe });
    if (livenessProbe) void this.#watchLiveness(livenessProbe);
    if (!readinessProbe) return;
    for await (const ready of this.#verdicts("Readiness", readinessProbe, this.#exited.signal)) {
      this.#observer.onHealth({ started: true, ready });
    }
  }

  async #watchLiveness(probe: Probe): Promise<void> {
    for await (const passed of this.#verdicts("Liveness", probe, this.#ending.signal)) {
      if (!passed) this.#fail("liveness", probe);
    }
  }

  #fail(name: string, probe: Probe): void {
    if (!this.#ending.signal.aborted) this.restart(`failed ${name} probe`, probe.terminationGracePeriodSeconds);
  }

  #verdicts(name: string, probe: Probe, signal: AbortSignal): AsyncGenerator<boolean> {
    // A probe's command sees only the variables whose value is written in the spec.
    const literals = new Map((this.target.container.env ?? []).map(({ name, value = "" }) => [name, value]));
    const action = probe.exec
      ? { exec: { command: probe.exec.command?.map((word) => expand(word, literals)) } }
      : probe;
    const prober = {
      clock: this.#clock,
      startedAt: this.#startedAt,
      attempt: (timeout: AbortSignal): Promise<void> => perform(action, this.target, timeout),
      onFailure: (message: string): void =>
        this.#observer.record({ type: "Warning", reason: "Unhealthy", message: `${name} probe failed: ${message}` }),
    };
    return verdictsOf(probe, prober, signal, { secondLook: name === "Readiness" });
  }

  async #hook(name: "PostStart" | "PreStop", hook: Hook): Promise<boolean> {
    const { signal } = this.#exited;
    try {
      await (hook.sleep ? sleep(this.#clock, hook.sleep.seconds * 1000, signal) : perform(hook, this.target, signal));
      return true;
    } catch (error) {
      const message = `${name}Hook failed: ${messageOf(error)}`;
      if (!signal.aborted) this.#observer.record({ type: "Warning", reason: `Failed${name}Hook`, message });
      return false;
    }
  }

  async #shutDown(): Promise<void> {
    const { container, process } = this.target;
    const preStop = container.lifecycle?.preStop;
    if (preStop && this.#deadline > this.#clock.monotonic()) await this.#withinGrace(this.#hook("PreStop", preStop), 0);
    process.signal("SIGTERM");
    await this.#withinGrace(process.exited, SHORTEST_GRACE_MS);
    process.signal("SIGKILL");
  }

  async #withinGrace(work: Promise<unknown>, atLeastMs: number): Promise<void> {
    let isDone = false;
    void work.then(() => {
      isDone = true;
      this.#wakeup.ring();
    });
    const earliest = this.#clock.monotonic() + atLeastMs;
    const left = (): number => Math.max(this.#deadline, earliest) - this.#clock.monotonic();
    while (!isDone && left() > 0) await this.#wakeup.wait(left());
  }
}
