import { createHash } from "node:crypto";
import { type BoundPod, type ContainerStatus, containersOf, reportedStatuses } from "./pod.ts";

/** A simulated pod that is being deleted stops at once, and so does a Job's pod, as if its work were done. */
export function hasStopped({ metadata }: BoundPod): boolean {
  const isOfJob = metadata.ownerReferences?.some(({ kind, apiVersion }) => kind === "Job" && apiVersion === "batch/v1");
  return Boolean(metadata.deletionTimestamp || isOfJob);
}

/**
 * The containers of a pod that runs nothing. A status that is already reported stands until the image changes or the
 * pod stops, so a test can write one of its own.
 */
export function simulatedContainers(pod: BoundPod, now: string): ContainerStatus[] {
  const reported = reportedStatuses(pod);
  return containersOf(pod.spec).map(({ container: { name, image = "" }, role }): ContainerStatus => {
    const old = reported.find((status) => status.name === name);
    const restartCount = old ? old.restartCount + 1 : 0;
    const isCurrent = old && (old.image === image || role === "init");
    const status: ContainerStatus = isCurrent
      ? old
      : {
          name,
          image,
          imageID: `sha256:${digest(image)}`,
          containerID: `trimtab://${digest(`${pod.metadata.uid}/${name}/${restartCount}`)}`,
          restartCount,
          ready: true,
          started: true,
          state: { running: { startedAt: now } },
          lastState: old ? completed(old, now) : {},
        };
    if (!status.state?.running || (role !== "init" && !hasStopped(pod))) return status;
    return { ...status, ready: role === "init", started: false, state: completed(status, now) };
  });
}

function completed({ containerID, state }: ContainerStatus, now: string): ContainerStatus["state"] {
  const startedAt = state?.running?.startedAt ?? now;
  return { terminated: { exitCode: 0, reason: "Completed", startedAt, finishedAt: now, containerID } };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
