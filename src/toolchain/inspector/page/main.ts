import type { Entry } from "../protocol.ts";
import { arrange, byId, setText } from "./dom.ts";
import { EntryRow } from "./entry-row.ts";
import { Feed } from "./feed.ts";
import { countOf, matches, nameOf } from "./format.ts";
import { listenToKeys } from "./keys.ts";
import { ObjectCard } from "./object-card.ts";

const part = (id: string): HTMLElement => byId(id, HTMLElement);
const filter: HTMLInputElement = byId("filter", HTMLInputElement);
const eventful: HTMLInputElement = byId("eventful", HTMLInputElement);
const paused: HTMLInputElement = byId("paused", HTMLInputElement);

const feed: Feed = new Feed(render);
let cards: Map<string, ObjectCard> = new Map();
let rows: Map<number, EntryRow> = new Map();
/** What the timeline shows, which stays as it is during a pause. */
let entries: readonly Entry[] = [];

/** It is kept in the address, so that it survives a reload. */
function selectedId(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("object") ?? undefined;
}

function select(id: string | undefined): void {
  history.replaceState(null, "", id === undefined ? location.pathname : `#${new URLSearchParams({ object: id })}`);
  render();
}

function render(): void {
  renderHeader();
  renderObjects();
  renderTimeline();
}

function renderHeader(): void {
  const { operator, connected, objects } = feed;
  const state = connected && operator ? operator.state : "disconnected";
  document.title = `${operator?.name || "Trimtab"} · inspector`;
  setText(part("operator"), operator?.name || "Trimtab");
  setText(part("cluster"), operator?.cluster ?? "");
  setText(part("state"), state === "running" && operator?.problem ? "running older code" : state);
  part("state").className = `badge ${state === "running" ? (operator?.problem ? "pending" : "ready") : state}`;
  const watching = objects.problem && `The objects may be out of date: ${objects.problem}`;
  const lost = "trimtab dev does not answer. This page goes on when it is back.";
  setText(part("problem"), connected ? (operator?.problem ?? watching ?? "") : lost);
}

function renderObjects(): void {
  const { items, more } = feed.objects;
  const selected = selectedId();
  const shown = items.filter((object) => matches(object, filter.value));
  cards = new Map(
    shown.map((object) => {
      const { id } = object;
      const card = cards.get(id) ?? new ObjectCard(() => select(id === selectedId() ? undefined : id));
      card.show(object, id === selected);
      return [id, card];
    }),
  );
  arrange(
    part("objects"),
    [...cards.values()].map(({ root }) => root),
  );
  setText(part("objects-count"), countOf(shown.length, items.length + more));
  const none = items.length === 0 ? "No objects yet. Create one with kubectl apply." : "No object matches.";
  const rest = more > 0 ? `${more} more are not listed. Narrow the operator with --watch-namespace.` : "";
  setText(part("objects-note"), rest || (shown.length === 0 ? none : ""));
}

function renderTimeline(): void {
  if (!paused.checked) entries = [...feed.entries.values()].reverse();
  const selected = selectedId();
  const shown = entries.filter((entry) => {
    if (entry.type === "note") return true;
    const isQuiet = entry.writes.length === 0 && (entry.outcome === "ready" || entry.outcome === "waiting");
    const isChosen = selected === undefined || entry.objectId === selected;
    return isChosen && matches(entry.object, filter.value) && !(eventful.checked && isQuiet);
  });
  rows = new Map(
    shown.map((entry) => {
      const row = rows.get(entry.id) ?? new EntryRow();
      row.show(entry);
      return [entry.id, row];
    }),
  );
  arrange(
    part("timeline"),
    [...rows.values()].map(({ root }) => root),
  );
  const [all = 0, passes = 0] = [entries, shown].map((list) => list.filter(({ type }) => type === "pass").length);
  setText(part("timeline-count"), countOf(passes, all));
  setText(part("timeline-note"), passes > 0 ? "" : all === 0 ? "No reconciles yet." : "No reconcile matches.");
  const [, kind = "", namespace, name = ""] = selected?.split("/") ?? [];
  setText(part("selection"), selected === undefined ? "" : `${kind} ${nameOf({ kind, namespace, name })} ×`);
}

function showAll(): void {
  filter.value = "";
  select(undefined);
}

for (const input of [filter, eventful, paused]) input.addEventListener("input", render);
part("selection").addEventListener("click", () => select(undefined));
addEventListener("hashchange", render);
listenToKeys({ filter, objects: part("objects"), timeline: part("timeline"), showAll });
