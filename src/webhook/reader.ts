import type { Client } from "../client/client.ts";
import { type Kind, kindId, type Live } from "../schema/kind.ts";
import type { ObjectName } from "../schema/object.ts";
import type { Admission, Webhook } from "./define-webhook.ts";

type Reader = Pick<Admission<Kind, Kind>, "get" | "list">;

/** A review's reads. They go to the server, since a replica answers before it has any cache. */
export function readerFor(
  { reads }: Webhook,
  home: string | undefined,
  client: Client,
  seen: (kind: Kind, object: object) => void,
): Reader {
  const placeOf = (kind: Kind, given: string | undefined, everywhere = false): string | undefined => {
    if (!reads.some((each) => kindId(each.kind) === kindId(kind))) throw new Error(`Add ${kindId(kind)} to reads`);
    if (kind.scope === "Cluster" || everywhere) return undefined;
    if (given ?? home) return given ?? home;
    throw new Error(`The object under review has no namespace, so name one to read ${kindId(kind)} in`);
  };
  return {
    async get<K extends Kind>(kind: K, wanted: string | ObjectName): Promise<Live<K> | undefined> {
      const { namespace, name }: ObjectName = typeof wanted === "string" ? { name: wanted } : wanted;
      const found = await client.find(kind, { namespace: placeOf(kind, namespace), name });
      if (found) seen(kind, found);
      return found;
    },
    async list<K extends Kind>(kind: K, options: Parameters<Reader["list"]>[1] = {}): Promise<Live<K>[]> {
      const { allNamespaces, namespace, ...rest } = options;
      const { items } = await client.list(kind, { ...rest, namespace: placeOf(kind, namespace, allNamespaces) });
      for (const item of items) seen(kind, item);
      return items;
    },
  };
}
