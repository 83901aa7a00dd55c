// All that the page is ever sent. The page's compiler reads this too, so it imports nothing.

/** Names an object. These names are the only text from the cluster that is not searched for Secret values. */
export interface Subject {
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly name: string;
}

export interface ConditionView {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  /** It was set for an earlier generation. */
  readonly stale: boolean;
}

export type Health = "ready" | "pending" | "stalled" | "deleting" | "unknown";

export interface ChildView extends Subject {
  readonly health: Health;
}

export interface ObjectView extends ChildView {
  readonly id: string;
  readonly generation: number | undefined;
  readonly conditions: readonly ConditionView[];
  readonly children: readonly ChildView[];
  readonly moreChildren: number;
}

export interface ObjectsView {
  readonly items: readonly ObjectView[];
  readonly more: number;
  /** Why the list may be out of date. */
  readonly problem: string | undefined;
}

export interface WriteView extends Subject {
  readonly verb: string;
  readonly subresource: string | undefined;
  /** Such as "dry run". */
  readonly notes: readonly string[];
  readonly error: string | undefined;
  /** Lines like YAML's, each after a "+", a "-" or a space. */
  readonly diff: readonly string[];
  readonly moreLines: number;
}

export interface PassEntry {
  readonly type: "pass";
  readonly id: number;
  readonly at: number;
  readonly controller: string;
  readonly objectId: string;
  readonly object: Subject;
  readonly generation: number | undefined;
  readonly finalizing: boolean;
  readonly cause: string;
  readonly outcome: "running" | "ready" | "waiting" | "failed" | "stalled" | "unfinished";
  readonly reason?: string | undefined;
  readonly message?: string | undefined;
  readonly frames?: readonly string[] | undefined;
  readonly tookMs?: number | undefined;
  readonly nextInMs?: number | undefined;
  readonly writes: readonly WriteView[];
  readonly moreWrites: number;
}

/** Something that happened to the operator itself, such as a reload. */
export interface NoteEntry {
  readonly type: "note";
  readonly id: number;
  readonly at: number;
  readonly bad: boolean;
  readonly message: string;
}

export type Entry = PassEntry | NoteEntry;

export interface OperatorView {
  readonly name: string;
  readonly cluster: string;
  readonly state: "starting" | "running" | "down";
  /** Why the code on disk is not what runs. */
  readonly problem: string | undefined;
}

/** One server-sent event. The first of a connection holds everything, and later ones what has changed. */
export interface Update {
  readonly operator: OperatorView;
  readonly objects?: ObjectsView | undefined;
  readonly entries: readonly Entry[];
  /** Entries before this one are forgotten. */
  readonly oldestId: number;
}
