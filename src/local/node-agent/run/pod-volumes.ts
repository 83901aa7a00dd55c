import { mkdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../../runtime/errors.ts";
import { parseQuantity } from "../../../schema/quantity.ts";
import { containersOf, type VolumeSpec } from "../pod.ts";
import { nodeOfVolume } from "../storage-plan.ts";
import { writeAtomically } from "./atomic-writer.ts";
import { makeFolder, openToGroup } from "./node-disk.ts";
import type { PodContext } from "./pod-context.ts";
import { asProjected, type Projection, project } from "./projection.ts";
import { PodTokens } from "./tokens.ts";
import { runTool } from "./tool.ts";
import { Wakeup } from "./wakeup.ts";

export interface MountSource {
  readonly path: string;
  readonly readOnly: boolean;
}

const RETRY_MS: number = 2000;
const SHARED_MEMORY_BYTES: bigint = 64n * 2n ** 20n;
const DEFAULT_MEMORY_BYTES: bigint = 2n ** 30n;

/** The volumes of one pod, as folders of the node. */
export class PodVolumes {
  /** The pod's /dev/shm. */
  readonly sharedMemory: string;
  readonly #pod: PodContext;
  readonly #tokens: PodTokens;
  readonly #wakeup: Wakeup;
  readonly #ready = new Map<string, MountSource>();
  readonly #written = new Map<string, Projection>();
  readonly #memoryMounts = new Set<string>();

  constructor(pod: PodContext) {
    this.#pod = pod;
    this.#tokens = new PodTokens(pod.node);
    this.#wakeup = new Wakeup(pod.node.clock);
    this.sharedMemory = join(pod.folder, "shm");
  }

  /** Something that a volume may be made from has changed. */
  wake(): void {
    this.#wakeup.ring();
  }

  /** Returns once every volume is ready, or the signal has aborted. */
  async setUp(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !(await this.#sync())) await this.#wakeup.wait(RETRY_MS, signal);
  }

  /** Follows changes until the signal aborts. A volume whose source has gone keeps its files. */
  async keepFresh(signal: AbortSignal): Promise<void> {
    for (let isFresh = true; ; isFresh = await this.#sync()) {
      await this.#wakeup.wait(isFresh ? this.#tokens.renewAt - this.#pod.node.clock.now() : 5 * RETRY_MS, signal);
      if (signal.aborted) return;
    }
  }

  /** What to mount for a volume, or for a path inside it, which is made if it is missing. */
  async sourceOf(name: string, subPath: string): Promise<MountSource> {
    const volume = this.#ready.get(name);
    if (!volume) throw new Error(`cannot find volume "${name}" to mount into the container`);
    if (!subPath) return volume;
    const outside = new Error(`subPath "${subPath}" leads out of volume "${name}"`);
    if (isAbsolute(subPath) || subPath.split("/").includes("..")) throw outside;
    const root = await realpath(volume.path);
    let path = root;
    for (const part of subPath.split("/")) {
      path = join(path, part);
      if (!(await stat(path).catch(() => undefined))) await makeFolder(path, (await stat(root)).mode);
      path = await realpath(path);
      if (!`${path}/`.startsWith(`${root}/`)) throw outside;
    }
    return { ...volume, path };
  }

  async tearDown(): Promise<void> {
    const paths = [...this.#memoryMounts];
    if (paths.length > 0) await runTool(this.#pod.node.config.tools.umount, ["--no-mtab", "--lazy", ...paths]);
  }

  async #sync(): Promise<boolean> {
    const { spec } = this.#pod.current();
    const mounts = containersOf(spec).flatMap(({ container }) => container.volumeMounts ?? []);
    const used = (spec.volumes ?? []).filter(({ name }) => mounts.some((mount) => mount.name === name));
    const results = await Promise.all([
      this.#attempt("/dev/shm", () => this.#mountMemory(this.sharedMemory, SHARED_MEMORY_BYTES)),
      ...used.map((volume) =>
        this.#attempt(volume.name, async () => void this.#ready.set(volume.name, await this.#prepare(volume))),
      ),
    ]);
    return results.every(Boolean);
  }

  async #attempt(name: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      const message = `MountVolume.SetUp failed for volume "${name}" : ${messageOf(error)}`;
      this.#pod.record({ type: "Warning", reason: "FailedMount", message });
      return false;
    }
  }

  async #prepare(volume: VolumeSpec): Promise<MountSource> {
    const pod = this.#pod.current();
    const path = join(this.#pod.folder, "volumes", volume.name);
    const { fsGroup, fsGroupChangePolicy } = pod.spec.securityContext ?? {};
    const projected = asProjected(volume);
    if (projected) {
      const read = this.#pod.node.references.readerFor(pod.metadata.namespace);
      const files = await project(pod, projected, { read, token: (source) => this.#tokens.get(pod, source) });
      if (!isDeepStrictEqual(files, this.#written.get(volume.name))) {
        // A kubelet keeps all but ConfigMaps in a tmpfs, whose top folder is sticky.
        await makeFolder(path, (volume.configMap ? 0o777 : 0o1777) | (fsGroup === undefined ? 0 : 0o2000));
        await writeAtomically(path, files, new Date(this.#pod.node.clock.now()));
        this.#written.set(volume.name, files);
      }
      return { path, readOnly: true };
    }
    const ready = this.#ready.get(volume.name);
    if (ready) return ready;
    const source = volume.emptyDir ? await this.#emptyDir(path, volume.emptyDir) : await this.#claimed(volume);
    if (fsGroup !== undefined && !source.readOnly) await openToGroup(source.path, fsGroupChangePolicy);
    return source;
  }

  async #emptyDir(path: string, { medium, sizeLimit }: NonNullable<VolumeSpec["emptyDir"]>): Promise<MountSource> {
    if (medium === "Memory") await this.#mountMemory(path, parseQuantity(sizeLimit ?? 0) || DEFAULT_MEMORY_BYTES);
    else await makeFolder(path, 0o777);
    return { path, readOnly: false };
  }

  async #claimed({ name, persistentVolumeClaim, ephemeral }: VolumeSpec): Promise<MountSource> {
    if (!persistentVolumeClaim && !ephemeral) throw new Error("the local cluster does not support this type of volume");
    const { storage, disk, config } = this.#pod.node;
    const { metadata } = this.#pod.current();
    const claimName = persistentVolumeClaim?.claimName ?? `${metadata.name}-${name}`;
    const claim = storage.claims.get({ namespace: metadata.namespace, name: claimName });
    const volume = storage.volumes.get({ name: claim?.spec?.volumeName ?? "" });
    if (!volume) throw new Error(`claim "${claimName}" is not bound`);
    if (nodeOfVolume(volume) !== config.node.name) {
      throw new Error(`${volume.metadata.name} was not provisioned on this node, and no other volume can be mounted`);
    }
    // A node whose disk was wiped comes back with empty volumes.
    await disk.provide(volume.metadata.name);
    return { path: disk.pathOf(volume.metadata.name), readOnly: persistentVolumeClaim?.readOnly ?? false };
  }

  async #mountMemory(path: string, bytes: bigint): Promise<void> {
    if (this.#memoryMounts.has(path)) return;
    await mkdir(path, { recursive: true });
    await runTool(this.#pod.node.config.tools.mount, [
      "--no-mtab",
      "-t",
      "tmpfs",
      "-o",
      `size=${bytes}`,
      "tmpfs",
      path,
    ]);
    this.#memoryMounts.add(path);
  }
}
