import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sleep } from "../../../runtime/clock.ts";
import { messageOf } from "../../../runtime/errors.ts";
import { keyOf } from "../../../schema/object.ts";
import { nodeAddress } from "../config.ts";
import { type BoundPod, containersOf, hasEnded, reportedStatuses, timestamp } from "../pod.ts";
import { notCreated, type PodFacts, podStatusFor } from "../pod-status.ts";
import { ContainerRunner } from "./container-runner.ts";
import { afterReboot, settled } from "./container-states.ts";
import { lowestPortFor } from "./container-user.ts";
import type { Place } from "./launch.ts";
import type { NodeContext, PodContext } from "./pod-context.ts";
import type { Sandbox } from "./pod-network.ts";
import { loadContainers, saveContainers } from "./pod-record.ts";
import { PodVolumes } from "./pod-volumes.ts";
import { unhonouredFields } from "./unhonoured.ts";
import { Wakeup } from "./wakeup.ts";

const SANDBOX_RETRY_MS: number = 2000;

/** The life of one pod on this node. It needs the API server only for what the pod refers to. */
export class PodWorker {
  readonly #context: PodContext;
  readonly #onChange: () => void;
  readonly #volumes: PodVolumes;
  readonly #runners: readonly ContainerRunner[];
  readonly #runs = new Map<ContainerRunner, Promise<void>>();
  readonly #stopping = new AbortController();
  readonly #wakeup: Wakeup;
  readonly #warned = new Set<string>();
  readonly #life: Promise<void>;
  #pod: BoundPod;
  #sandbox: Sandbox | undefined;
  #podIP: string | undefined;
  #deadline = Number.POSITIVE_INFINITY;
  #failure: PodFacts["failure"];
  #stopped = false;
  #cancelExpiry: (() => void) | undefined;

  /** Starts the pod, or takes it up after a restart of the node. `onChange` is called when its facts change. */
  constructor(node: NodeContext, podsFolder: string, pod: BoundPod, onChange: () => void) {
    const folder = join(podsFolder, pod.metadata.uid);
    this.#pod = pod;
    this.#onChange = onChange;
    this.#context = { node, folder, current: () => this.#pod, record: (event) => node.events.record(this.#pod, event) };
    this.#volumes = new PodVolumes(this.#context);
    this.#wakeup = new Wakeup(node.clock);
    const known = (hasEnded(pod.status) ? undefined : loadContainers(folder)) ?? reportedStatuses(pod);
    this.#runners = containersOf(pod.spec).map(({ container, role }) => {
      const before = known.find(({ name }) => name === container.name);
      const status = before ? afterReboot(before, timestamp(node.clock.now())) : notCreated(pod.spec, container);
      return new ContainerRunner(this.#context, container, role, status, () => this.#changed());
    });
    this.update(pod);
    this.#life = this.#live();
  }

  get pod(): BoundPod {
    return this.#pod;
  }

  get sandbox(): Sandbox | undefined {
    return this.#sandbox;
  }

  get facts(): PodFacts {
    return {
      hostIP: nodeAddress(this.#context.node.config.node),
      podIP: this.#podIP,
      hasSandbox: this.#sandbox !== undefined,
      containers: this.#runners.map(({ status }) => (this.#stopped ? settled(status) : status)),
      stopped: this.#stopped,
      failure: this.#failure,
    };
  }

  container(name: string): ContainerRunner | undefined {
    return this.#runners.find(({ status }) => status.name === name);
  }

  update(pod: BoundPod): void {
    this.#pod = pod;
    if (pod.metadata.deletionTimestamp || hasEnded(pod.status)) this.#stop();
    else this.#warnOfUnhonoured();
    this.#watchExpiry();
    this.wake();
  }

  /** Something in the pod's namespace that it may refer to has changed. */
  wake(): void {
    this.#volumes.wake();
    for (const runner of this.#runners) runner.wake();
  }

  /** The pod is gone from the API server. Returns once nothing of it is left on the node. */
  async remove(): Promise<void> {
    this.#stop();
    await this.#life;
    await rm(this.#context.folder, { recursive: true, force: true });
  }

  async #live(): Promise<void> {
    const done = new AbortController();
    let refreshing: Promise<void> | undefined;
    if (!hasEnded(podStatusFor(this.#pod, this.facts, ""))) {
      await this.#volumes.setUp(this.#stopping.signal);
      refreshing = this.#volumes.keepFresh(done.signal);
      const sandbox = await this.#createSandbox();
      if (sandbox) await this.#runContainers({ sandbox, volumes: this.#volumes });
    }
    this.#stop();
    await this.#stopSidecars();
    done.abort();
    // Nothing runs any more, so the pod's successor need not wait for the tidying up.
    const sandbox = this.#sandbox;
    this.#sandbox = undefined;
    this.#stopped = true;
    this.#onChange();
    await Promise.all([sandbox?.close(), refreshing]);
    await this.#volumes.tearDown().catch((error: unknown) => this.#warn("cannot unmount a pod's volumes", error));
  }

  async #createSandbox(): Promise<Sandbox | undefined> {
    const { network, clock } = this.#context.node;
    const { signal } = this.#stopping;
    while (!signal.aborted && !this.#sandbox) {
      try {
        this.#sandbox = await network.createSandbox(lowestPortFor(this.#context.current().spec));
        this.#podIP = this.#sandbox.address;
        this.#onChange();
      } catch (error) {
        const message = `Failed to create pod sandbox: ${messageOf(error)}`;
        this.#context.record({ type: "Warning", reason: "FailedCreatePodSandBox", message });
        await sleep(clock, SANDBOX_RETRY_MS, signal).catch(() => {});
      }
    }
    return this.#sandbox;
  }

  /** Returns when all but the sidecars have ended for good. */
  async #runContainers(place: Place): Promise<void> {
    const { signal } = this.#stopping;
    const start = (runner: ContainerRunner): Promise<void> => {
      const run = runner.run(place);
      this.#runs.set(runner, run);
      return run;
    };
    for (const runner of this.#runners.filter(({ role }) => role !== "main")) {
      if (signal.aborted) return;
      const run = start(runner);
      if (runner.role === "sidecar") {
        while (!signal.aborted && !runner.status.started) await this.#wakeup.wait(Number.POSITIVE_INFINITY, signal);
      } else {
        await run;
        if (runner.status.state?.terminated?.exitCode !== 0) return;
      }
    }
    await Promise.all(this.#runners.filter(({ role }) => role === "main").map(start));
  }

  /** A second call can only bring the deadline forward, as a deletion with a shorter grace period does. */
  #stop(): void {
    const { metadata, spec } = this.#pod;
    const graceSeconds = metadata.deletionGracePeriodSeconds ?? spec.terminationGracePeriodSeconds ?? 30;
    this.#deadline = Math.min(this.#deadline, this.#context.node.clock.monotonic() + graceSeconds * 1000);
    this.#stopping.abort();
    for (const runner of this.#runners) {
      if (runner.role !== "sidecar" || runner.isStopping) runner.stop(this.#deadline);
    }
  }

  /** Sidecars serve the other containers, so they stop last, and in the reverse of their order. */
  async #stopSidecars(): Promise<void> {
    for (const runner of this.#runners.filter(({ role }) => role === "sidecar").reverse()) {
      runner.stop(this.#deadline);
      await this.#runs.get(runner);
    }
  }

  #watchExpiry(): void {
    const { clock } = this.#context.node;
    const { spec, status } = this.#pod;
    this.#cancelExpiry?.();
    if (!spec.activeDeadlineSeconds || !status?.startTime || this.#stopping.signal.aborted) return;
    const expiresAt = Date.parse(status.startTime) + spec.activeDeadlineSeconds * 1000;
    this.#cancelExpiry = clock.after(expiresAt - clock.now(), () => {
      if (this.#stopping.signal.aborted) return;
      const message = "Pod was active on the node longer than the specified deadline";
      this.#failure = { reason: "DeadlineExceeded", message };
      this.#context.record({ type: "Normal", ...this.#failure });
      this.#stop();
    });
  }

  #warnOfUnhonoured(): void {
    const fields = unhonouredFields(this.#pod.spec).filter((field) => !this.#warned.has(field));
    if (fields.length === 0) return;
    for (const field of fields) this.#warned.add(field);
    const message = `The local cluster ignores ${fields.join(", ")}`;
    this.#context.record({ type: "Warning", reason: "FieldNotHonoured", message });
  }

  #changed(): void {
    try {
      saveContainers(this.#context.folder, this.facts.containers);
    } catch (error) {
      this.#warn("cannot save a pod's state", error);
    }
    this.#wakeup.ring();
    this.#onChange();
  }

  #warn(message: string, error: unknown): void {
    this.#context.node.log.warn(message, { pod: keyOf(this.#pod.metadata), error });
  }
}
