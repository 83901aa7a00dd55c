import { type Declaration, type DeclaredKind, declarationsIn } from "../controller/declaration.ts";
import type { Logger } from "../runtime/log.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import { type Duration, durationMs } from "../schema/duration.ts";
import { type Kind, kindId, type Live } from "../schema/kind.ts";
import { isDnsLabel } from "../schema/names.ts";
import type { ObjectName, WrittenMetadata } from "../schema/object.ts";
import { formatSelector, type Selector } from "../schema/selector.ts";

type Mutable<T> = T extends string | number | boolean | null | undefined
  ? T
  : T extends readonly (infer Item)[]
    ? Mutable<Item>[]
    : T extends object
      ? { -readonly [Key in keyof T]: Mutable<T[Key]> }
      : T;

/**
 * An object on its way in, to be changed in place. With `generateName` it has no name yet.
 * What is added to a built-in kind gets the server's defaults afterwards, so it need not have them.
 */
type Draft<K extends Kind> = Pick<Live<K>, "apiVersion" | "kind"> & { metadata: WrittenMetadata } & Mutable<
    NonNullable<K["~shape"]>[K extends CustomKind ? "stored" : "written"]
  >;

/** Who made a request. */
interface User {
  readonly username: string;
  readonly uid?: string;
  readonly groups: readonly string[];
  readonly extra?: Readonly<Record<string, readonly string[]>>;
}

/** One request under review. `Read` is the kinds in the webhook's `reads`. */
export interface Admission<K extends Kind = Kind, Read extends Kind = never> {
  readonly operation: "create" | "update" | "delete";
  /** The stored object, on an update or a delete. */
  readonly old: Live<K> | undefined;
  readonly user: User;
  /** Nothing will be stored, so change nothing outside the cluster either. */
  readonly dryRun: boolean;
  /** Knows the object and the request, and takes out the data of every Secret that the review has seen. */
  readonly log: Logger;
  /** Aborts when the review ends or runs out of time. */
  readonly signal: AbortSignal;
  /** Refuses the request. Call it for each problem: the user sees them all. `field` is a path such as `spec.size`. */
  deny(message: string, field?: string): void;
  /** Shown to the user, whether or not the request is admitted. */
  warn(message: string): void;
  /** Asks the API server. A bare name is looked for in the namespace of the object under review. */
  get<R extends Read>(kind: R, name: string | ObjectName): Promise<Live<R> | undefined>;
  /** Asks the API server: in the namespace of the object under review, unless told otherwise. */
  list<R extends Read>(
    kind: R,
    options?: { readonly namespace?: string; readonly allNamespaces?: boolean; readonly selector?: Selector },
  ): Promise<Live<R>[]>;
}

type Readable = Kind | Pick<Declaration, "kind" | "namespaces">;
type Handler<Subject, Request> = (object: Subject, request: NoInfer<Request>) => void | Promise<void>;

export interface WebhookOptions<K extends Kind, Reads extends readonly Readable[]> {
  /** Names it in its path, in logs and in the API server's messages. The kind in lower case unless given. */
  readonly name?: string;
  /** When `default` and `validate` run. On both unless given. */
  readonly operations?: readonly ("create" | "update")[];
  /** Only objects that have these labels, before or after the change, are reviewed. */
  readonly selector?: Selector;
  /** Only objects in namespaces that have these labels are reviewed. */
  readonly namespaceSelector?: Selector;
  /** What becomes of a request when a handler throws, is late or cannot be reached. `Fail` unless given. */
  readonly failurePolicy?: "Fail" | "Ignore";
  /** In whole seconds, from 1 to 30. 10 unless given. */
  readonly timeout?: Duration;
  /** The kinds that the handlers may get and list. */
  readonly reads?: Reads;
  /** Changes the object in place, before its schema is checked. It may run twice, so it must be idempotent. */
  readonly default?: Handler<Draft<K>, Admission<K, DeclaredKind<Reads>>>;
  /** Sees the object as it will be stored. */
  readonly validate?: Handler<Live<K>, Admission<K, DeclaredKind<Reads>>>;
  /** Sees the object that is to be deleted. */
  readonly validateDelete?: Handler<Live<K>, Admission<K, DeclaredKind<Reads>>>;
}

type Erased = ((object: never, request: never) => unknown) | undefined;

/** A webhook with its types erased, as `defineOperator` takes it. */
export interface Webhook {
  readonly name: string;
  readonly kind: Kind;
  readonly operations: readonly ("create" | "update")[];
  readonly selector: Selector;
  readonly namespaceSelector: Selector;
  readonly failurePolicy: "Fail" | "Ignore";
  readonly timeoutMs: number;
  readonly reads: readonly Declaration[];
  readonly default: Erased;
  readonly validate: Erased;
  readonly validateDelete: Erased;
}

/**
 * Declares how writes of one kind are defaulted and validated.
 *
 * @example
 * const pinnedImages = defineWebhook(Pod, {
 *   validate(pod, request) {
 *     if (pod.spec?.containers.some(({ image }) => image?.endsWith(":latest"))) request.deny("Name a version");
 *   },
 * });
 */
export function defineWebhook<K extends Kind, const Reads extends readonly Readable[] = []>(
  kind: K,
  options: WebhookOptions<K, Reads>,
): Webhook {
  const webhook: Webhook = {
    name: options.name ?? kind.kind.toLowerCase(),
    kind,
    operations: [...new Set(options.operations ?? (["create", "update"] as const))],
    selector: options.selector ?? {},
    namespaceSelector: options.namespaceSelector ?? {},
    failurePolicy: options.failurePolicy ?? "Fail",
    timeoutMs: durationMs(options.timeout ?? "10s"),
    reads: declarationsIn({ reads: options.reads }).reads,
    default: options.default,
    validate: options.validate,
    validateDelete: options.validateDelete,
  };
  const problem = problemWith(webhook);
  if (problem) throw new Error(`Webhook ${webhook.name}: ${problem}`);
  return Object.freeze(webhook);
}

function problemWith(webhook: Webhook): string | undefined {
  const { name, kind, operations, timeoutMs, selector, namespaceSelector } = webhook;
  if (!isDnsLabel(name)) return "its name must be at most 63 lower-case letters, digits and hyphens.";
  if (!(webhook.default || webhook.validate || webhook.validateDelete)) {
    return "give it at least one of default, validate and validateDelete.";
  }
  if (operations.length === 0 || operations.some((each) => each !== "create" && each !== "update")) {
    return 'operations takes "create", "update" or both. For deletes, add validateDelete.';
  }
  if (timeoutMs % 1000 !== 0 || timeoutMs < 1000 || timeoutMs > 30_000) {
    return 'timeout must be whole seconds from "1s" to "30s".';
  }
  if (kind.group === "admissionregistration.k8s.io") return `the API server calls no webhook for ${kindId(kind)}.`;
  if ([selector, namespaceSelector].some((each) => /[<>]/.test(formatSelector(each)))) {
    return "its selectors cannot compare with < or >.";
  }
  if (kind.scope === "Cluster" && kindId(kind) !== "v1/Namespace" && formatSelector(namespaceSelector)) {
    return `${kindId(kind)} is cluster-scoped: remove its namespaceSelector.`;
  }
  return undefined;
}
