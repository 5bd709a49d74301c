// Chooses what the leaves return. The server plays the tick.

import { ask, tell } from "./api.js";
import { button, count, find, findInput, html, icon, redraw } from "./dom.js";
import { command } from "./sync.js";
import { changed, view } from "./view.js";

/** @import { Input, Status } from "./types.js" */

/**
 * The results chosen since the last tick, by leaf.
 * @type {Map<string, Status>}
 */
const chosen = new Map();
const write = findInput("#write");

// Ticks wait their turn, so that fast clicks each play one.
let playing = Promise.resolve();

async function tick() {
  const results = [...chosen];
  if (!await command("tick", { tick: view.tick, results: Object.fromEntries(results), write: write.value })) return;
  for (const [key, status] of results) if (chosen.get(key) === status) chosen.delete(key);
  write.value = "";
}

/** Downloads the run of the selected node's tree, or else of the first. */
async function save() {
  const { run } = view.selected?.pane ?? view.panes[0];
  /** @type {{name: string, text: string}} */
  const { name, text } = await ask("scenario", { run: run.name });
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

find("#play-tick").onclick = () => (playing = playing.then(tick));
find("#play-save").onclick = () => playing.then(save).catch(tell);
find("#play-reset").onclick = () => {
  chosen.clear();
  command("reset", {});
};
write.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) find("#play-tick").click();
});

export async function drawPlayground() {
  const panel = find("#playground");
  panel.hidden = view.state.mode !== "playground";
  if (panel.hidden) return;
  const { tick } = view;
  /** @type {Input[]} */
  const inputs = await ask("inputs", { tick });
  find("#next-tick").textContent = count(tick + 1);
  const list = find("#inputs");
  redraw(list, inputs.map(({ key, condition }) => [key, condition]), () => inputs.map(row));
  const selected = view.selected?.pane.places[view.selected.place]?.label;
  inputs.forEach(({ key, label, result }, i) => {
    const item = list.children[i];
    if (label === selected && !item.classList.contains("selected")) item.scrollIntoView({ block: "nearest" });
    item.classList.toggle("selected", label === selected);
    for (const choice of item.querySelectorAll("button")) {
      choice.ariaPressed = String(choice.value === (chosen.get(key) ?? result));
    }
  });
}

/** @param {Input} input */
function row({ key, label, condition }) {
  /** @type {Status[]} */
  const results = condition ? ["success", "failure"] : ["running", "success", "failure"];
  const choices = results.map((status) => button({ value: status, title: status, "aria-label": `${label}: ${status}` }, () => {
    chosen.set(key, status);
    changed();
  }, icon(status)));
  return html("li", {}, html("span", { title: label }, label), html("div", { class: "group" }, ...choices));
}
