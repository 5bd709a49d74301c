// The keyboard.

import { tell } from "./api.js";
import { find } from "./dom.js";
import { changed, goTo, seek, view, visit } from "./view.js";

/** @param {string} selector */
function press(selector) {
  const target = find(selector);
  if (target && !target.closest("[hidden]")) target.click();
}

/**
 * Selects the next or previous node that is not folded away.
 * @param {number} step
 */
function walk(step) {
  const pane = view.selected?.pane ?? view.panes[0];
  const shown = [...(pane?.picture?.nodes.keys() ?? [])];
  const next = view.selected ? shown[shown.indexOf(view.selected.place) + step] : shown[0];
  if (next !== undefined) visit(pane, next);
}

/** @type {Map<string, (event: KeyboardEvent) => unknown>} */
const keys = new Map([
  ["ArrowLeft", (/** @type {KeyboardEvent} */ event) => goTo(view.tick - (event.shiftKey ? 10 : 1))],
  ["ArrowRight", (/** @type {KeyboardEvent} */ event) => goTo(view.tick + (event.shiftKey ? 10 : 1))],
  ["Home", () => goTo(view.first)],
  ["End", () => goTo(view.last)],
  ["[", () => seek(true).catch(tell)],
  ["]", () => seek(false).catch(tell)],
  ["ArrowUp", () => walk(-1)],
  ["ArrowDown", () => walk(1)],
  ["Escape", () => {
    view.selected = undefined;
    changed();
  }],
  ["f", () => view.selected?.pane.fold(view.selected.place).catch(tell)],
  ["/", () => find("#search").focus()],
  ["+", () => view.panes.forEach((pane) => pane.camera.zoom(1.25))],
  ["-", () => view.panes.forEach((pane) => pane.camera.zoom(0.8))],
  ["0", () => view.panes.forEach((pane) => pane.fit())],
  ["t", () => press("#play-tick")],
  ["p", () => press("#pause")],
  ["s", () => press("#step")],
  ["b", () => press("#break")],
]);

addEventListener("keydown", (event) => {
  const typing = /** @type {Element} */ (event.target).matches("select, input:not([type=range])");
  const act = keys.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!act || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event);
});
