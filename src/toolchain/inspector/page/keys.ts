export interface Controls {
  readonly filter: HTMLInputElement;
  readonly objects: HTMLElement;
  readonly timeline: HTMLElement;
  showAll(): void;
}

const STEPS: Readonly<Record<string, number>> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Shortcuts. Tab, Enter and Space reach everything without them. */
export function listenToKeys({ filter, objects, timeline, showAll }: Controls): void {
  const move = (list: HTMLElement, step: number): void => {
    const stops = [...list.querySelectorAll<HTMLElement>(".stop")];
    const at = stops.findIndex((stop) => stop.matches(":focus"));
    stops[at < 0 ? 0 : at + step]?.focus();
  };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const inObjects = objects.contains(document.activeElement);
    const step = STEPS[key];
    if (key === "Escape") {
      filter.blur();
      showAll();
    } else if (target === filter) {
      if (key !== "Enter" && key !== "ArrowDown") return;
      move(objects, 0);
    } else if (key === "/") filter.select();
    else if (key === "h") move(objects, 0);
    else if (key === "l") move(timeline, 0);
    // Anywhere else the arrows scroll.
    else if (step && (key.length === 1 || document.activeElement?.matches(".stop"))) {
      move(inObjects ? objects : timeline, step);
    } else return;
    event.preventDefault();
  });
}
