import { randomBytes } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { type BackoffPolicy, backoffMs } from "../../../runtime/backoff.ts";
import { messageOf } from "../../../runtime/errors.ts";
import { type Image, requestImage } from "../../images/image.ts";
import type { Occurrence } from "../events.ts";
import { type ContainerSpec, type ContainerStatus, containersOf, type Role, restarts, timestamp } from "../pod.ts";
import { ContainerLog } from "./container-log.ts";
import { type ContainerProcess, startContainer } from "./container-process.ts";
import { entering, runToShow, type Termination } from "./container-states.ts";
import { type Launch, type Place, prepareLaunch } from "./launch.ts";
import type { PodContext } from "./pod-context.ts";
import { RunningContainer } from "./running-container.ts";
import { Wakeup } from "./wakeup.ts";

const BACKOFF: BackoffPolicy = { firstMs: 10_000, capMs: 300_000 };
/** A run this long makes the next exit a first one again. */
const HEALTHY_RUN_MS: number = 600_000;
const MESSAGE_BYTES: number = 4096;

/** One container of a pod, through all its runs. */
export class ContainerRunner {
  readonly role: Role;
  readonly #pod: PodContext;
  readonly #onChange: () => void;
  readonly #stopping = new AbortController();
  readonly #wakeup: Wakeup;
  #spec: ContainerSpec;
  #status: ContainerStatus;
  #deadline = Number.POSITIVE_INFINITY;
  #running: RunningContainer | undefined;
  #openLog: { run: number; log: ContainerLog } | undefined;

  constructor(pod: PodContext, spec: ContainerSpec, role: Role, status: ContainerStatus, onChange: () => void) {
    this.role = role;
    this.#pod = pod;
    this.#spec = spec;
    this.#status = status;
    this.#onChange = onChange;
    this.#wakeup = new Wakeup(pod.node.clock);
  }

  get status(): ContainerStatus {
    return this.#status;
  }

  get isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  get process(): ContainerProcess | undefined {
    return this.#running?.target.process;
  }

  /** Throws if the container has no such log. */
  log(previous: boolean): ContainerLog {
    return this.#logOf(runToShow(this.#status, this.#pod.current().metadata.name, previous));
  }

  /** The pod, or something that it refers to, has changed. */
  wake(): void {
    const { name, image } = this.#spec;
    this.#spec =
      containersOf(this.#pod.current().spec).find(({ container }) => container.name === name)?.container ?? this.#spec;
    if (this.#spec.image !== image) this.#running?.restart("definition changed");
    this.#wakeup.ring();
  }

  /** Ends the container for good, by this monotonic deadline. */
  stop(deadline: number): void {
    this.#deadline = Math.min(this.#deadline, deadline);
    this.#stopping.abort();
    this.#running?.stop(this.#deadline, `Stopping container ${this.#spec.name}`);
  }

  /** Runs the container, again and again as its restart policy says. Returns when it has ended for good. */
  async run(place: Place): Promise<void> {
    const { clock } = this.#pod.node;
    // Init containers run again whenever the pod gets a new sandbox; a main one that has finished does not.
    if (this.role === "main" && this.#isOver()) return;
    for (let exits = 0; ; exits++) {
      const prepared = await this.#prepare(place);
      if (!prepared) return;
      const began = clock.monotonic();
      await this.#runOnce(place, prepared);
      if (this.#stopping.signal.aborted) return;
      const isReplaced = prepared.spec.image !== this.#spec.image;
      if (this.#isOver() && !isReplaced) return;
      if (isReplaced || clock.monotonic() - began >= HEALTHY_RUN_MS) exits = 0;
      // The first restart is immediate.
      if (exits > 0) await this.#backOff(backoffMs(BACKOFF, exits));
    }
  }

  #isOver(): boolean {
    const exit = this.#status.state?.terminated;
    return exit !== undefined && !restarts(this.#pod.current().spec, this.role, exit.exitCode);
  }

  /** Tries until the container can be started. Gives undefined if it is stopped first. */
  async #prepare(place: Place): Promise<Prepared | undefined> {
    const { signal } = this.#stopping;
    for (let failedPulls = 0; !signal.aborted; ) {
      const spec = this.#spec;
      const image = await this.#pull(spec.image ?? "", failedPulls);
      if (!image) {
        failedPulls++;
        continue;
      }
      try {
        const launch = await prepareLaunch(this.#pod, place, spec, image);
        if (!signal.aborted && spec.image === this.#spec.image) return { spec, image, launch };
      } catch (error) {
        this.#record("Warning", "Failed", `Error: ${messageOf(error)}`);
        this.#wait("CreateContainerConfigError", messageOf(error));
        await this.#wakeup.wait(BACKOFF.firstMs, signal);
      }
    }
    return undefined;
  }

  /** Gives undefined, after the backoff, if the pull fails. */
  async #pull(reference: string, failedPulls: number): Promise<Image | undefined> {
    const { config, pulled } = this.#pod.node;
    const isPresent = pulled.has(reference);
    if (!isPresent) this.#record("Normal", "Pulling", `Pulling image "${reference}"`);
    try {
      const image = await requestImage(config.imageSocket, reference, this.#stopping.signal);
      pulled.add(reference);
      const present = `Container image "${reference}" already present on machine`;
      this.#record("Normal", "Pulled", isPresent ? present : `Successfully pulled image "${reference}"`);
      return image;
    } catch (error) {
      if (this.#stopping.signal.aborted) return undefined;
      this.#record("Warning", "Failed", `Failed to pull image "${reference}": ${messageOf(error)}`);
      this.#wait("ErrImagePull", messageOf(error));
    }
    const rest = backoffMs(BACKOFF, failedPulls + 1) - BACKOFF.firstMs;
    if ((await this.#pause(BACKOFF.firstMs, reference)) && rest > 0) {
      const message = `Back-off pulling image "${reference}"`;
      this.#record("Normal", "BackOff", message);
      this.#wait("ImagePullBackOff", message);
      await this.#pause(rest, reference);
    }
    return undefined;
  }

  async #runOnce({ sandbox }: Place, { spec, image, launch }: Prepared): Promise<void> {
    const { clock, config } = this.#pod.node;
    const restartCount = this.#status.containerID ? this.#status.restartCount + 1 : this.#status.restartCount;
    const containerID = `trimtab://${randomBytes(32).toString("hex")}`;
    const startedAt = timestamp(clock.now());
    const log = this.#logOf(restartCount);
    this.#openLog = { run: restartCount, log };
    const begin = (): ContainerStatus => ({
      ...entering(this.#status, { running: { startedAt } }),
      ...{ restartCount, containerID, image: spec.image ?? "", imageID: image.id },
    });
    this.#record("Normal", "Created", `Created container: ${spec.name}`);
    let exit: Termination;
    try {
      this.#logOf(restartCount - 2).remove();
      log.open();
      const process = await startContainer({ tools: config.tools, clock }, sandbox, launch, log);
      this.#record("Normal", "Started", `Started container ${spec.name}`);
      this.#set(begin());
      this.#supervise(spec, process, sandbox.address);
      const exitCode = await process.exited;
      const message = await terminationMessage(spec, launch, exitCode === 0 ? undefined : log);
      exit = { exitCode, reason: exitCode === 0 ? "Completed" : "Error", ...(message && { message }) };
    } catch (error) {
      this.#record("Warning", "Failed", `Error: ${messageOf(error)}`);
      this.#status = begin();
      exit = { exitCode: 128, reason: "StartError", message: messageOf(error) };
    }
    this.#running = undefined;
    log.close();
    const terminated = { ...exit, startedAt, finishedAt: timestamp(clock.now()), containerID };
    this.#set({ ...entering(this.#status, { terminated }), ready: this.role === "init" && exit.exitCode === 0 });
  }

  #supervise(container: ContainerSpec, process: ContainerProcess, address: string): void {
    this.#running = new RunningContainer(
      this.#pod.node.clock,
      { container, process, address },
      {
        graceSeconds: this.#pod.current().spec.terminationGracePeriodSeconds ?? 30,
        record: ({ type, reason, message }) => this.#record(type, reason, message),
        onHealth: ({ started, ready }) => {
          const next = { ...this.#status, started, ready: ready && this.role !== "init" };
          if (next.started !== this.#status.started || next.ready !== this.#status.ready) this.#set(next);
        },
      },
    );
    // Either may have happened while the process was starting.
    if (this.#stopping.signal.aborted) this.stop(this.#deadline);
    else if (container.image !== this.#spec.image) this.#running.restart("definition changed");
  }

  async #backOff(ms: number): Promise<void> {
    const { name, namespace, uid } = this.#pod.current().metadata;
    const [container, pod] = [this.#spec.name, `${name}_${namespace}(${uid})`];
    this.#record("Warning", "BackOff", `Back-off restarting failed container ${container} in pod ${pod}`);
    this.#wait("CrashLoopBackOff", `back-off ${ms / 1000}s restarting failed container=${container} pod=${pod}`);
    await this.#pause(ms, this.#spec.image);
  }

  /** Waits, unless the container is stopped or gets another image. Tells whether the whole time has passed. */
  async #pause(ms: number, image: string | undefined): Promise<boolean> {
    const { clock } = this.#pod.node;
    const { signal } = this.#stopping;
    for (const end = clock.monotonic() + ms; !signal.aborted && this.#spec.image === image; ) {
      if (clock.monotonic() >= end) return true;
      await this.#wakeup.wait(end - clock.monotonic(), signal);
    }
    return false;
  }

  #logOf(run: number): ContainerLog {
    if (this.#openLog?.run === run) return this.#openLog.log;
    return new ContainerLog(join(this.#pod.folder, "containers", this.#spec.name), run, this.#pod.node.clock);
  }

  #wait(reason: string, message: string): void {
    this.#set(entering(this.#status, { waiting: { reason, message } }));
  }

  #set(status: ContainerStatus): void {
    this.#status = status;
    this.#onChange();
  }

  #record(type: Occurrence["type"], reason: string, message: string): void {
    const fieldPath = `spec.${this.role === "main" ? "containers" : "initContainers"}{${this.#spec.name}}`;
    this.#pod.record({ type, reason, message, fieldPath });
  }
}

interface Prepared {
  readonly spec: ContainerSpec;
  readonly image: Image;
  readonly launch: Launch;
}

/** The end of what the container left in its termination file or, if it asks for that, of the log of a failed run. */
async function terminationMessage(spec: ContainerSpec, launch: Launch, failedLog?: ContainerLog): Promise<string> {
  const file = await open(launch.terminationFile);
  try {
    const position = Math.max(0, (await file.stat()).size - MESSAGE_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(MESSAGE_BYTES), position });
    if (bytesRead > 0 || spec.terminationMessagePolicy !== "FallbackToLogsOnError")
      return buffer.toString("utf8", 0, bytesRead);
    return failedLog?.tail(80).slice(-MESSAGE_BYTES / 2) ?? "";
  } finally {
    await file.close();
  }
}
