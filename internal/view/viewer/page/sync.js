// Keeps the view in step with the server, through reloads and restarts.

import { ask, coalesce } from "./api.js";
import { clamp, count, find, setDisabled } from "./dom.js";
import { Pane } from "./pane.js";
import { begin, changed, select, selection, stale, view, visit } from "./view.js";

/** @import { State } from "./types.js" */

const pollMillis = 150;
/** A live program that takes longer than this to answer is taken for frozen. */
export const livePatience = 2500;
let applied = "";

const poll = coalesce(async () => {
  try {
    /** @type {State} */
    const state = await ask("state", { run: view.choice }, view.state.boot && view.state.mode === "live" ? livePatience : undefined);
    const text = JSON.stringify(state);
    if (text !== applied || stale) apply(state);
    applied = text;
    showOffline(false);
  } catch (error) {
    console.warn(error);
    applied = "";
    showOffline(true);
  }
});

/** Asks the server now, and draws the page again whatever it says. */
export function sync() {
  applied = "";
  return poll();
}

export async function keepInSync() {
  for (;;) {
    await poll();
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? 1000 : pollMillis));
  }
}

/**
 * This does not wait for the other drawing, which may be waiting for the server.
 * @param {boolean} offline
 */
function showOffline(offline) {
  find("#offline").hidden = !offline;
  for (const controls of document.querySelectorAll(".commands")) setDisabled(controls, offline);
}

/** @param {State} state */
function apply(state) {
  const before = view.state;
  view.state = state;
  if (!before.boot && view.following) begin();
  if (before.boot && state.boot !== before.boot && state.mode === "live") tellOfRestart(before);
  if (state.choices.length > 0) view.choice ||= state.runs[0]?.name ?? "";
  arrangePanes(state);
  view.first = state.runs[0]?.first ?? 0;
  view.last = Math.max(view.first, ...state.runs.map((run) => run.last));
  view.tick = view.following ? view.last : clamp(view.wanted, view.first, view.last);
  changed();
}

/** @param {State} before */
function tellOfRestart({ breaks }) {
  const cleared = breaks === 1 ? "its break" : `its ${count(breaks)} breaks`;
  begin();
  find("#restarted").hidden = false;
  find("#restarted span").textContent = `The program restarted${breaks > 0 ? `, which cleared ${cleared}` : ""}.`;
}

/** @param {State} state */
function arrangePanes(state) {
  const old = view.panes;
  view.panes = state.runs.map((run) => {
    const pane = old.find((each) => each.run.name === run.name) ?? new Pane(run, { select, selection, visit, redrawn: changed });
    pane.run = run;
    return pane;
  });
  if (view.panes.length === old.length && view.panes.every((pane, i) => pane === old[i])) return;
  for (const pane of old) pane.element.remove();
  find("#stage").append(...view.panes.map((pane) => pane.element));
}
