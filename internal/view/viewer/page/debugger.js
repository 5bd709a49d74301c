// Pause, step and break, for a live instance whose program allows them.

import { button, find } from "./dom.js";
import { command } from "./sync.js";
import { view } from "./view.js";

/** @import { Pane } from "./pane.js" */

const debugged = () => view.state.runs.find((run) => run.debugger);

find("#pause").onclick = () => {
  const run = debugged();
  if (run) command(run.paused ? "resume" : "pause", { run: run.name });
};

find("#step").onclick = () => {
  const run = debugged();
  if (run) command("step", { run: run.name });
};

export function drawDebugger() {
  const run = debugged();
  find("#debugger").hidden = !run;
  find("#pause").textContent = run?.paused ? "Resume" : "Pause";
  for (const pane of view.panes) pane.picture?.flag("breakpoint", (pane.run.debugger?.breaks ?? []).map((place) => [place, "break"]));
}

/**
 * The button that sets or clears a node's breakpoint; nothing if the program allows none.
 * @param {Pane} pane
 * @param {number} place
 */
export function breakButton({ run }, place) {
  if (!run.debugger) return "";
  const on = run.debugger.breaks.includes(place);
  const attributes = { id: "break", "aria-pressed": String(on), title: "Pause after a tick in which this node starts (B)" };
  return button(attributes, () => command("break", { run: run.name, place, on: !on }), "Break here");
}
