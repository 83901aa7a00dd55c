import type { ContainerStatus } from "../pod.ts";

type State = NonNullable<ContainerStatus["state"]>;
export type Termination = NonNullable<State["terminated"]>;

/** Moves to a state in which the container is not ready. A termination that it leaves behind becomes `lastState`. */
export function entering(status: ContainerStatus, state: State): ContainerStatus {
  const lastState = status.state?.terminated ? status.state : status.lastState;
  return { ...status, state, lastState, ready: false, started: false };
}

/** The status of a container after its node has come back: what was running has died unobserved. */
export function afterReboot(status: ContainerStatus, now: string): ContainerStatus {
  const { containerID, state } = status;
  if (!state?.running) return status;
  const { startedAt } = state.running;
  return entering(status, {
    terminated: { exitCode: 255, reason: "Unknown", startedAt, finishedAt: now, containerID },
  });
}

/** The status of a container that will never run again. Only one whose turn never came is left waiting. */
export function settled(status: ContainerStatus): ContainerStatus {
  if (!status.state?.waiting || status.state.waiting.reason === "PodInitializing") return status;
  const message = "The container could not be located when the pod was terminated";
  const terminated = status.lastState?.terminated ?? { exitCode: 137, reason: "ContainerStatusUnknown", message };
  return { ...status, state: { terminated }, lastState: {} };
}

/** Which run of a container `kubectl logs` shows. Throws, in a kubelet's words, if there is none. */
export function runToShow(
  { name, state, lastState, restartCount }: ContainerStatus,
  pod: string,
  previous: boolean,
): number {
  const subject = `container "${name}" in pod "${pod}"`;
  if (previous && !lastState?.terminated) throw new Error(`previous terminated ${subject} not found`);
  if (!state?.waiting) return previous ? restartCount - 1 : restartCount;
  if (lastState?.terminated) return restartCount;
  throw new Error(`${subject} is waiting to start: ${state.waiting.reason}`);
}
