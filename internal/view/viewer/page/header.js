// The bar at the top: what is shown and how it fares, the choice of a live instance, and the legend.

import { button, count, find, findInput, html, icon, redraw } from "./dom.js";
import { sync } from "./sync.js";
import { begin, view } from "./view.js";

const picker = findInput("#choices");

find("#legend").append(...["running", "success", "failure", "halted"].map((status) => html("li", {}, icon(status), status)));
find("#restarted button").onclick = () => (find("#restarted").hidden = true);
picker.onchange = () => choose(picker.value);

/** @param {string} instance */
function choose(instance) {
  view.choice = instance;
  begin();
  sync();
}

export function drawHeader() {
  const { mode, choices, runs, stopped } = view.state;
  const health = runs[0]?.health;
  const pill = find("#mode");
  pill.textContent = pill.dataset.mode = health?.word || (runs.some((run) => run.paused) ? "paused" : mode);
  find("#health").textContent = find("#health").title = health?.text ?? "";
  document.title = [...runs.map((run) => run.name), "bough"].join(" · ");

  picker.hidden = choices.length === 0;
  redraw(picker, choices, () => choices.map((name) => html("option", { value: name }, name)));
  if (picker.value !== view.choice) picker.value = view.choice;
  redraw(find("#stopped"), stopped, () => stopped.slice(0, 1).map((name) =>
    button({ title: "Show it" }, () => choose(name), stopped.length > 1 ? `${name} and ${count(stopped.length - 1)} more are paused` : `${name} is paused`)));

  const waiting = find("#waiting");
  waiting.hidden = runs.length > 0;
  waiting.textContent = view.choice ? `The program is not watching ${view.choice}. Waiting for it.` : "Waiting for the program to watch an instance.";
}
