import { once } from "node:events";
import { createServer } from "node:http";
import { messageOf } from "../../runtime/errors.ts";
import { UnknownImageError } from "./image.ts";
import { pullImage } from "./pull.ts";

/** Answers `requestImage` until the signal aborts. It runs on the host, since nodes have no way to a package mirror. */
export async function serveImages(socketPath: string, store: string, signal: AbortSignal): Promise<void> {
  const server = createServer(async (request, response) => {
    try {
      const { image } = await pullImage(store, decodeURIComponent(request.url?.slice(1) ?? ""), { signal });
      response.end(JSON.stringify(image));
    } catch (error) {
      response.writeHead(error instanceof UnknownImageError ? 404 : 500).end(messageOf(error));
    }
  });
  await once(server.listen({ path: socketPath, signal }), "listening");
}
