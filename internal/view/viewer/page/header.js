// The bar at the top: what is shown, the choice of a live instance, and the legend.

import { find, findInput, html, icon, redraw } from "./dom.js";
import { sync } from "./sync.js";
import { view } from "./view.js";

const picker = findInput("#choices");

find("#legend").append(...["running", "success", "failure", "halted"].map((status) => html("li", {}, icon(status), status)));

picker.onchange = () => {
  view.choice = picker.value;
  view.following = true;
  history.replaceState(null, "", `#${new URLSearchParams({ instance: view.choice })}`);
  picker.blur();
  sync();
};

export function drawHeader() {
  const { mode, choices, runs } = view.state;
  const paused = runs.some((run) => run.paused);
  const pill = find("#mode");
  pill.textContent = pill.dataset.mode = paused ? "paused" : mode;
  document.title = [...runs.map((run) => run.name), "bough"].join(" · ");

  picker.hidden = choices.length === 0;
  redraw(picker, choices, () => choices.map((name) => html("option", { value: name }, name)));
  if (picker.value !== view.choice) picker.value = view.choice;

  const waiting = find("#waiting");
  waiting.hidden = runs.length > 0;
  waiting.textContent = view.choice ? `Waiting for ${view.choice}.` : "Waiting for the program to watch an instance.";
}
