// What the page is looking at. The other modules read it, and change it through here.

import { ask, coalesce, tell } from "./api.js";
import { clamp } from "./dom.js";

/** @import { Pane } from "./pane.js" */
/** @import { State } from "./types.js" */

export const view = {
  /** @type {State} */
  state: { boot: "", mode: "live", choices: [], runs: [], version: 0, differs: 0, loop: 0, problems: [], stopped: [], breaks: 0 },
  /** @type {Pane[]} */
  panes: [],
  /** The live instance that the user picked. */
  choice: "",
  first: 0,
  last: 0,
  tick: 0,
  /** The tick that the user went to. It is shown whenever the run has it. */
  wanted: 0,
  /** Whether tick keeps up with last instead. */
  following: true,
  /** The node that the user chose. It is selected whenever the tree has it. */
  chosen: { run: "", key: "" },
};

/** The selected node, if the tree that is shown has it. */
export function selection() {
  const { run, key } = view.chosen;
  const pane = view.panes.find((each) => each.run.name === run) ?? view.panes[0];
  const place = pane?.placeOf(key) ?? -1;
  return place < 0 ? undefined : { pane, place, key };
}

/** Changes whenever the ticks that the server holds do. */
export const version = () => [view.state.boot, view.state.version, view.first, view.last, view.panes.map(({ run }) => run.name)];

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
  const { tick } = view;
  const results = await Promise.allSettled(drawers.map(async (draw) => draw()));
  const failed = results.find((result) => result.status === "rejected");
  stale = failed !== undefined;
  if (failed) console.warn(failed.reason);
  else document.body.dataset.tick = String(tick);
});

/** @param {number} tick */
export function goTo(tick) {
  view.wanted = view.tick = clamp(Math.round(tick), view.first, view.last);
  view.following = tick >= view.last;
  changed();
}

/** Goes to where a run is best begun: the latest tick, or the start of a recording. */
export function begin() {
  view.following = view.state.mode !== "recording";
  view.wanted = 0;
}

/**
 * Goes to the next or previous tick at which something happens to a node, or to any action.
 * @param {"change" | "halt" | "failure"} want
 * @param {boolean} back
 * @param {{pane: Pane, key: string}} [node]
 */
export async function seek(want, back, node, from = view.tick) {
  const panes = node ? [node.pane] : view.panes;
  /** @type {number[]} */
  const ticks = await Promise.all(panes.map(({ run }) => ask("seek", { run: run.name, tick: from, node: node?.key, want, back })));
  const found = ticks.filter((tick) => tick >= 0);
  if (found.length > 0) return goTo(back ? Math.max(...found) : Math.min(...found));
  const kept = back && view.first > 1 ? " in the ticks that are kept" : "";
  tell(`No ${back ? "earlier" : "later"} ${want === "change" ? "start or end" : want}${node ? " of this node" : ""}${kept}.`);
}

/**
 * @param {Pane} pane
 * @param {number} place negative for none
 */
export function select(pane, place) {
  view.chosen = { run: pane.run.name, key: pane.places[place]?.key ?? "" };
  changed();
}

/**
 * Selects a node and brings it into view.
 * @param {Pane} pane
 * @param {number} place negative if the tree does not have it
 */
export function visit(pane, place) {
  if (place < 0) return tell("The tree at this tick does not have that node.");
  select(pane, place);
  pane.reveal(place).catch(tell);
}
