import type { Entry, ObjectsView, OperatorView, Update } from "../protocol.ts";

/** The page's copy of what the inspector knows. It forgets what the inspector has forgotten. */
export class Feed {
  connected = false;
  operator: OperatorView | undefined;
  objects: ObjectsView = { items: [], more: 0, problem: undefined };
  /** By id, oldest first. */
  readonly entries: Map<number, Entry> = new Map();

  constructor(changed: () => void) {
    const source = new EventSource("events");
    source.addEventListener("message", ({ data }: MessageEvent<string>) => {
      this.#take(JSON.parse(data) as Update);
      changed();
    });
    source.addEventListener("error", () => {
      this.connected = false;
      changed();
    });
  }

  #take({ operator, objects, entries, oldestId }: Update): void {
    // A new connection may be to a new `trimtab dev`, whose ids start over.
    if (!this.connected) {
      this.entries.clear();
      this.objects = { items: [], more: 0, problem: undefined };
    }
    this.connected = true;
    this.operator = operator;
    this.objects = objects ?? this.objects;
    for (const id of this.entries.keys()) if (id < oldestId) this.entries.delete(id);
    for (const entry of entries) this.entries.set(entry.id, entry);
  }
}
