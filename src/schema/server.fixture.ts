import { afterAll, beforeAll } from "vitest";
import { ApiError, type Client, connect } from "../client/index.ts";
import { Namespace } from "../kinds/index.ts";
import type { LocalCluster } from "../local/cluster/index.ts";
import { sharedCluster } from "../testing/cluster.ts";

interface Server {
  cluster: LocalCluster;
  client: Client;
  namespace: string;
}

/** The shared cluster, with a client and a namespace for this file. They are there once its tests run. */
export function useServer(): Server {
  const server = {} as Server;
  beforeAll(async () => {
    server.cluster = await sharedCluster();
    server.client = await connect({ kubeconfig: server.cluster.kubeconfig });
    const created = await server.client.create(Namespace, { metadata: { generateName: "schema-" } });
    server.namespace = created.metadata.name;
  });
  afterAll(async () => {
    await server.client.delete(Namespace, { name: server.namespace });
    await server.client.close();
  });
  return server;
}

/** Why the server found a request bad, or undefined if it took it. */
export async function refusalOf(request: Promise<unknown>): Promise<string | undefined> {
  try {
    await request;
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && (error.code === 400 || error.code === 422)) return error.message;
    throw error;
  }
}
