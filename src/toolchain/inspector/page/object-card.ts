import type { ChildView, ConditionView, ObjectView } from "../protocol.ts";
import { clipped, element } from "./dom.ts";
import { nameOf } from "./format.ts";

/** One object in the list. Its button stays through updates, and with it the focus. */
export class ObjectCard {
  readonly root: HTMLElement;
  readonly #button: HTMLButtonElement = element("button", "stop");
  readonly #body: HTMLElement = element("div", "facts");
  #shown = "";

  constructor(onPress: () => void) {
    this.#button.type = "button";
    this.#button.addEventListener("click", onPress);
    this.root = element("li", "object", this.#button, this.#body);
  }

  show(object: ObjectView, selected: boolean): void {
    this.#button.ariaPressed = String(selected);
    const text = JSON.stringify(object);
    if (text === this.#shown) return;
    this.#shown = text;
    this.#button.replaceChildren(
      clipped("", element("span", "dim", `${object.kind} `), element("strong", "", nameOf(object))),
      element("span", "dim", object.generation === undefined ? "" : `gen ${object.generation}`),
      element("span", `badge ${object.health}`, object.health),
    );
    const children = object.children.map((child) => childLine(child, object));
    if (object.moreChildren > 0) children.push(element("li", "dim", `and ${object.moreChildren} more`));
    this.#body.replaceChildren(
      element("ul", "conditions", ...object.conditions.map((each) => conditionLine(each, object.conditions))),
      element("ul", "children", ...children),
    );
  }
}

function conditionLine(condition: ConditionView, all: readonly ConditionView[]): HTMLElement {
  const { type, status, reason, message, stale } = condition;
  // Ready and Reconciling mostly say the same thing.
  const isRepeat = all.find((each) => each.message === message) !== condition;
  return element(
    "li",
    "",
    element("span", "", `${type} `),
    element("span", toneOf(condition), `${status} `),
    clipped("dim", reason, stale && " (of an earlier generation)"),
    message !== "" && !isRepeat && element("span", "message", message),
  );
}

/** Of other conditions it is not known whether True is good. */
function toneOf({ type, status }: ConditionView): string {
  if (type === "Ready") return status === "True" ? "ready" : "pending";
  return type === "Stalled" && status === "True" ? "stalled" : "";
}

function childLine(child: ChildView, owner: ObjectView): HTMLElement {
  const name = child.namespace === owner.namespace ? child.name : nameOf(child);
  return element(
    "li",
    "",
    clipped("", element("span", "dim", `${child.kind} `), name),
    element("span", child.health, child.health),
  );
}
