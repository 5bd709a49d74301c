// Keeps the view in step with the server, through reloads and restarts.

import { ask, coalesce, tell } from "./api.js";
import { clamp, find } from "./dom.js";
import { Pane } from "./pane.js";
import { changed, select, stale, view, visit } from "./view.js";

/** @import { State } from "./types.js" */

const pollMillis = 150;
let applied = "";

export const sync = coalesce(async () => {
  try {
    /** @type {State} */
    const state = await ask("state", { run: view.choice });
    const text = JSON.stringify(state);
    if (text !== applied || stale) await apply(state);
    applied = text;
    find("#offline").hidden = true;
  } catch (error) {
    console.warn(error);
    applied = "";
    find("#offline").hidden = false;
  }
});

export async function keepInSync() {
  for (;;) {
    await sync();
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? 1000 : pollMillis));
  }
}

/**
 * Asks the server to do something, and follows the run to see what comes of it.
 * @param {string} name
 * @param {object} request
 * @returns {Promise<boolean>} whether it was done
 */
export async function command(name, request) {
  try {
    await ask(name, request);
  } catch (error) {
    tell(error);
    return false;
  }
  view.following = true;
  applied = "";
  await sync();
  return true;
}

/** @param {State} state */
async function apply(state) {
  if (state.boot !== view.state.boot) view.following = state.mode !== "recording";
  view.state = state;
  if (state.mode === "live") view.choice ||= state.runs[0]?.name ?? "";
  arrangePanes(state);
  view.first = state.runs[0]?.first ?? 0;
  view.last = Math.max(view.first, ...state.runs.map((run) => run.last));
  view.tick = view.following ? view.last : clamp(view.tick, view.first, view.last);
  await changed();
}

/** @param {State} state */
function arrangePanes(state) {
  const old = view.panes;
  view.panes = state.runs.map((run) => {
    const pane = old.find((each) => each.run.name === run.name) ?? new Pane(run, { select, visit, redrawn: changed });
    pane.run = run;
    return pane;
  });
  if (view.panes.length === old.length && view.panes.every((pane, i) => pane === old[i])) return;
  for (const pane of old) pane.element.remove();
  find("#stage").append(...view.panes.map((pane) => pane.element));
}
