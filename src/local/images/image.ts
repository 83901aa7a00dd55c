import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

/** A container image of the local cluster: a folder of real programs, and how to start them. */
export interface Image {
  /** Names this content. It changes when a reference is loaded again. */
  readonly id: string;
  /**
   * The whole root file system, as a folder that the cluster's uid can read. It is shared, so never write to it.
   * Its symbolic links (/bin, /lib and others) mean something only inside the container.
   */
  readonly root: string;
  readonly entrypoint: readonly string[];
  readonly cmd: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** As in a Dockerfile: a name from the image's /etc/passwd, a uid, or "uid:gid". Empty means root. */
  readonly user: string;
  readonly workingDir: string;
}

/** The reference names no image that the local cluster can build or has been given. */
export class UnknownImageError extends Error {
  override readonly name: string = "UnknownImageError";
}

/**
 * Asks the puller behind `socketPath` for an image. The first pull of a known image builds it, which can take a minute.
 * Throws `UnknownImageError` for an unknown one, and a plain error when building fails.
 */
export async function requestImage(socketPath: string, reference: string, signal?: AbortSignal): Promise<Image> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ socketPath, path: `/${encodeURIComponent(reference)}`, agent: false, signal }, resolve).on("error", reject);
  });
  const body = await text(response);
  if (response.statusCode === 200) return JSON.parse(body) as Image;
  throw response.statusCode === 404 ? new UnknownImageError(body) : new Error(body);
}
