// The keyboard.

import { tell } from "./api.js";
import { find } from "./dom.js";
import { isPlaying } from "./playground.js";
import { goTo, seek, select, selection, view, visit } from "./view.js";

/** @param {string} selector */
function press(selector) {
  const target = find(selector);
  if (!target.closest("[hidden]")) target.click();
}

/**
 * Selects the next or previous node that is not folded away.
 * @param {number} step
 */
function walk(step) {
  const selected = selection();
  const pane = selected?.pane ?? view.panes[0];
  const shown = [...(pane?.picture?.nodes.keys() ?? [])];
  const next = selected ? shown[shown.indexOf(pane.shown(selected.place)) + step] : shown[0];
  if (next !== undefined) visit(pane, next);
}

/** @param {(node: NonNullable<ReturnType<typeof selection>>) => unknown} act */
const onSelected = (act) => () => {
  const selected = selection();
  if (selected) act(selected);
};

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const keys = {
  ArrowLeft: (event) => goTo(view.tick - (event.shiftKey ? 10 : 1)),
  ArrowRight: (event) => goTo(view.tick + (event.shiftKey ? 10 : 1)),
  Home: () => goTo(view.first),
  End: () => goTo(view.last),
  "[": () => seek(selection() ? "change" : "halt", true, selection()).catch(tell),
  "]": () => seek(selection() ? "change" : "halt", false, selection()).catch(tell),
  "{": () => seek("failure", true, selection()).catch(tell),
  "}": () => seek("failure", false, selection()).catch(tell),
  ArrowUp: () => walk(-1),
  ArrowDown: () => walk(1),
  u: onSelected(({ pane, place }) => visit(pane, Math.max(0, pane.places[place].parent))),
  Escape: onSelected(({ pane }) => select(pane, -1)),
  f: onSelected(({ pane, place }) => pane.fold(place).catch(tell)),
  "/": () => find("#search").focus(),
  "+": () => view.panes.forEach((pane) => pane.camera.zoom(1.25)),
  "-": () => view.panes.forEach((pane) => pane.camera.zoom(0.8)),
  0: () => view.panes.forEach((pane) => pane.fit()),
  // A key that is held plays no faster than the server, so that the ticks stop when it is let go.
  t: (event) => (event.repeat && isPlaying()) || press("#play-tick"),
  n: () => press("#play-timer"),
  z: () => press("#play-undo"),
  p: () => press("#pause"),
  s: () => press("#step"),
  // The button's panel may not be drawn yet, just after a node is selected.
  b: onSelected(() => find("#break").hidden || find("#break").click()),
};

// An input method's keys are its own. Some browsers give the last of them only by its code.
addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) event.stopImmediatePropagation();
}, { capture: true });

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.matches("select, input:not([type=range])")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const act = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const isShortcut = event.metaKey || (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (!act || isShortcut) return;
  event.preventDefault();
  act(event);
});
