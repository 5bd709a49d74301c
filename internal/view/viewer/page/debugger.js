// Pause, step and break, for a live instance whose program allows them.

import { ask, tell } from "./api.js";
import { find, setDisabled } from "./dom.js";
import { livePatience, sync } from "./sync.js";
import { selection, view } from "./view.js";

/** @import { Run } from "./types.js" */

const debugged = () => view.state.runs.find((run) => run.debugger);

/**
 * Has the program do something at once or not at all.
 * @param {string} name
 * @param {object} request
 */
async function command(name, request = {}) {
  const run = debugged()?.name;
  const now = await ask("clock", {}, livePatience);
  await ask(name, { run, until: now + livePatience, ...request }, livePatience);
  await sync();
}

/** @param {string} name */
function control(name) {
  view.following = true;
  command(name).catch(tell);
}

/**
 * @param {Run | undefined} run
 * @param {string} key
 */
const breaksAt = (run, key) => run?.debugger?.breaks.includes(key) ?? false;

const isHeld = () => debugged()?.paused || debugged()?.health.word === "pausing";

find("#pause").onclick = () => control(isHeld() ? "resume" : "pause");
find("#step").onclick = () => control("step");
find("#break").onclick = () => command("break", { node: view.chosen.key, on: !breaksAt(debugged(), view.chosen.key) }).catch(tell);
find("#clear-breaks").onclick = () => command("break").catch(tell);

export function drawDebugger() {
  const run = debugged();
  find("#debugger").hidden = find("#break").hidden = !run;
  find("#clear-breaks").hidden = !run?.debugger?.breaks.length;
  find("#pause").textContent = isHeld() ? "Resume" : "Pause";
  find("#break").ariaPressed = String(breaksAt(run, selection()?.key ?? ""));
  for (const id of ["#pause", "#step", "#break"]) setDisabled(find(id), run?.debugger?.off ?? false);
  for (const pane of view.panes) pane.picture?.flag("breakpoint", (pane.run.debugger?.breaks ?? []).map((key) => [pane.placeOf(key), "break"]));
}
