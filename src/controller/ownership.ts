import type { Indexer } from "../cache/store.ts";
import type { Kind } from "../schema/kind.ts";
import { type KubernetesObject, keyOf, type OwnerReference } from "../schema/object.ts";

/** The version of the marks that children carry. It opens the `applied` annotation. */
const FORMAT: string = "v1";

/** How a child is tied to its owner. `tracked` is for those that an owner reference cannot reach. */
export type Tie = "reference" | "tracked" | "retained";

export interface Marks {
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string | undefined>>;
  readonly ownerReference: OwnerReference | undefined;
}

export type Claim =
  { readonly type: "ours" } | { readonly type: "unclaimed" } | { readonly type: "controlled"; readonly by: string };

/** Reads and writes the label and annotations that say whose child an object is. */
export class Ownership {
  /** Every child of the operator has this label. */
  readonly managedBy: Readonly<Record<string, string>>;
  /** Every child of this copy of the operator has these. */
  readonly labels: Readonly<Record<string, string>>;
  readonly shardLabel: string;
  readonly appliedKey: string;
  /** These stand on the owner. */
  readonly finalizer: string;
  readonly shardKey: string;
  readonly clustersKey: string;
  readonly orphanKey: string;
  /** Gives the key of a child's owner, if that is of this controller's kind. */
  readonly ownerKeyOf: Indexer;
  readonly #kind: Kind;
  readonly #ownerPrefix: string;
  readonly #appliedPrefix: string;
  readonly #keys: { readonly owner: string; readonly ownerUid: string; readonly via: string };

  constructor(
    operator: { readonly name: string; readonly group: string },
    controller: string,
    kind: Kind,
    shard: string | undefined,
  ) {
    const { name, group } = operator;
    this.managedBy = { [`${group}/managed-by`]: name };
    this.shardLabel = `${group}/shard`;
    this.labels = shard ? { ...this.managedBy, [this.shardLabel]: shard } : this.managedBy;
    this.appliedKey = `${group}/applied`;
    this.shardKey = `${group}/${controller}.shard`;
    this.clustersKey = `${group}/${controller}.clusters`;
    this.finalizer = `${group}/${controller}`;
    this.orphanKey = `${group}/${controller}.orphan`;
    this.#kind = kind;
    this.#ownerPrefix = `${kind.group ? `${kind.kind}.${kind.group}` : kind.kind}/`;
    this.#appliedPrefix = `${FORMAT}/${controller}/`;
    this.#keys = { owner: `${group}/owner`, ownerUid: `${group}/owner-uid`, via: `${group}/via` };
    this.ownerKeyOf = ({ metadata }: KubernetesObject): string | undefined => {
      const owner = metadata.annotations?.[this.#keys.owner];
      return owner?.startsWith(this.#ownerPrefix) ? owner.slice(this.#ownerPrefix.length) : undefined;
    };
  }

  /** `digest` stands for the intent that was applied. An annotation given as `undefined` must not be there. */
  marksFor(owner: KubernetesObject, tie: Tie, digest: string, via: string | undefined): Marks {
    const { apiVersion, kind } = this.#kind;
    const { name, uid } = owner.metadata;
    return {
      labels: this.labels,
      annotations: {
        [this.#keys.owner]: this.#ownerPrefix + keyOf(owner.metadata),
        [this.#keys.ownerUid]: tie === "tracked" ? uid : undefined,
        [this.#keys.via]: via,
        [this.appliedKey]: this.#appliedPrefix + digest,
      },
      ownerReference:
        tie === "reference" ? { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true } : undefined,
    };
  }

  claimOn(child: KubernetesObject, owner: KubernetesObject): Claim {
    const { annotations, ownerReferences } = child.metadata;
    const controller = ownerReferences?.find((reference) => reference.controller);
    if (controller?.uid === owner.metadata.uid) return { type: "ours" };
    if (controller) {
      const namesake = controller.kind === this.#kind.kind && controller.name === owner.metadata.name;
      return { type: "controlled", by: `${namesake ? "an earlier " : ""}${controller.kind} ${controller.name}` };
    }
    const trackerUid = annotations?.[this.#keys.ownerUid];
    if (this.ownerKeyOf(child) === keyOf(owner.metadata)) {
      // With another UID it is a lost predecessor's, or a namesake's in another cluster. Only the author can say.
      return { type: trackerUid && trackerUid !== owner.metadata.uid ? "unclaimed" : "ours" };
    }
    const tracker = trackerUid && annotations[this.#keys.owner];
    return tracker ? { type: "controlled", by: tracker } : { type: "unclaimed" };
  }

  /** How a child is tied to this very owner. One left by an earlier owner of the name counts as retained. */
  tieOf({ metadata }: KubernetesObject, { metadata: { uid } }: KubernetesObject): Tie {
    if (metadata.ownerReferences?.some((reference) => reference.uid === uid)) return "reference";
    return metadata.annotations?.[this.#keys.ownerUid] === uid ? "tracked" : "retained";
  }

  /** The kubeconfig through which a child was made. Two of them, or one and our own account, can reach one cluster. */
  viaOf({ metadata }: KubernetesObject): string | undefined {
    return metadata.annotations?.[this.#keys.via];
  }

  /** The digest that this controller left on a child, or nothing if another controller made it. */
  digestOf({ metadata }: KubernetesObject): string | undefined {
    const applied = metadata.annotations?.[this.appliedKey];
    return applied?.startsWith(this.#appliedPrefix) ? applied.slice(this.#appliedPrefix.length) : undefined;
  }
}
