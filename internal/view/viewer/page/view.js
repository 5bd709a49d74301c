// What the page is looking at. The other modules read it, and change it through here.

import { ask, coalesce, tell } from "./api.js";
import { clamp } from "./dom.js";

/** @import { Pane } from "./pane.js" */
/** @import { State } from "./types.js" */

export const view = {
  /** @type {State} */
  state: { boot: "", mode: "live", choices: [], runs: [], version: 0, differs: 0, problems: [] },
  /** @type {Pane[]} */
  panes: [],
  /** The live instance that the user picked. */
  choice: new URLSearchParams(location.hash.slice(1)).get("instance") ?? "",
  first: 0,
  last: 0,
  tick: 0,
  /** Whether tick keeps up with last. */
  following: true,
  /** @type {{pane: Pane, place: number} | undefined} */
  selected: undefined,
};

/** @type {(() => void | Promise<void>)[]} */
const drawers = [];

/**
 * Has a part of the page drawn whenever the view changes.
 * @param {() => void | Promise<void>} draw
 */
export function onChange(draw) {
  drawers.push(draw);
}

/** Whether the last drawing failed, as it does while the server is away. */
export let stale = false;

export const changed = coalesce(async () => {
  const { tick, selected } = view;
  if (selected && !(view.panes.includes(selected.pane) && selected.pane.places[selected.place])) view.selected = undefined;
  const results = await Promise.allSettled(drawers.map(async (draw) => draw()));
  const failed = results.find((result) => result.status === "rejected");
  stale = failed !== undefined;
  if (failed) console.warn(failed.reason);
  else document.body.dataset.tick = String(tick);
});

/** @param {number} tick */
export function goTo(tick) {
  view.tick = clamp(Math.round(tick), view.first, view.last);
  view.following = tick >= view.last;
  changed();
}

/**
 * Goes to the next or previous tick at which the selected node starts or ends, or
 * with none selected, at which anything is halted.
 * @param {boolean} back
 * @param {typeof view.selected | null} selected
 */
export async function seek(back, selected = view.selected) {
  const panes = selected ? [selected.pane] : view.panes;
  /** @type {number[]} */
  const ticks = await Promise.all(panes.map(({ run }) => ask("seek", { run: run.name, tick: view.tick, place: selected?.place ?? -1, back })));
  const found = ticks.filter((tick) => tick >= 0);
  if (found.length > 0) goTo(back ? Math.max(...found) : Math.min(...found));
  else tell(`No ${back ? "earlier" : "later"} ${selected ? "start or end of this node" : "halt"}.`);
}

/**
 * @param {Pane} pane
 * @param {number} place negative for none
 */
export function select(pane, place) {
  view.selected = place >= 0 ? { pane, place } : undefined;
  changed();
}

/**
 * Selects a node and brings it into view.
 * @param {Pane} pane
 * @param {number} place
 */
export function visit(pane, place) {
  select(pane, place);
  pane.reveal(place).catch(tell);
}
