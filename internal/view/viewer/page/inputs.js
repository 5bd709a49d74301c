// What the playground's next tick is played with: the leaves' results and outputs, writes, and time.

import { ask } from "./api.js";
import { button, count, find, findInput, html, icon, named, redraw, setDisabled } from "./dom.js";
import { lengthText } from "./time.js";
import { changed, selection, view, visit } from "./view.js";

/** @import { Input, Inputs, Status } from "./types.js" */

const nothing = () => ({
  /** @type {Map<string, Status>} by row */
  results: new Map(),
  /** @type {Map<string, Record<string, string>>} by row, then port */
  outputs: new Map(),
  /** @type {string[]} */
  unwrite: [],
  period: "",
});

/** What was chosen since the last tick. */
let chosen = nothing();
let scrolledTo = "";
const [write, period] = ["#write", "#period"].map(findInput);

period.oninput = () => (chosen.period = period.value);

const asRequest = () => ({ ...chosen, results: Object.fromEntries(chosen.results), outputs: Object.fromEntries(chosen.outputs), write: write.value });

/** Takes what was chosen as a request, with a way to put it back if that is refused. */
export function takeInputs() {
  const [taken, request] = [chosen, asRequest()];
  chosen = nothing();
  write.value = "";
  const putBack = () => {
    chosen = taken;
    write.value ||= request.write;
  };
  return { request, putBack };
}

export async function drawInputs() {
  const panel = find("#playground");
  panel.hidden = view.state.mode !== "playground";
  if (panel.hidden) return;
  /** @type {Inputs} */
  const inputs = await ask("inputs", { ...asRequest(), tick: view.tick, node: view.chosen.key });
  find("#next-tick").textContent = count(inputs.tick) + (inputs.tick <= view.last ? ", again" : "");
  find("#timer").hidden = inputs.timer === 0;
  find("#time-left").textContent = lengthText(inputs.timer);
  setDisabled(find("#play-undo"), !inputs.canUndo);
  fill(period, chosen.period || inputs.period);
  redraw(find("#entries"), inputs.entries, () => inputs.entries.map((key) => html("option", { value: `${key}: ` })));
  const writes = inputs.writes.filter(({ key }) => !chosen.unwrite.includes(key));
  redraw(find("#writes"), writes, () => writes.map(written));
  drawRows(inputs.rows);
}

/**
 * Sets a field, unless the user is typing in it.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function fill(field, value) {
  if (document.activeElement !== field) field.value = value;
}

/** @param {Input[]} rows */
function drawRows(rows) {
  const list = find("#inputs");
  const shapes = rows.map((input) => ({ ...input, result: "", outputs: input.outputs.map(({ port }) => port) }));
  const withPlaces = (/** @type {number} */ i) => rows.slice(i, i + 1 + rows[i].listed);
  redraw(list, shapes, () => rows.map((input, i) => row(input, withPlaces(i))));
  const selected = selection()?.key ?? "";
  rows.forEach((input, i) => {
    const item = list.children[i];
    const isSelected = input.places === 0 && input.nodes.includes(selected);
    const results = new Set(withPlaces(i).map(({ key, result }) => chosen.results.get(key) ?? result));
    item.classList.toggle("selected", isSelected);
    const shared = results.size === 1 ? [...results][0] : "";
    for (const choice of item.querySelectorAll("button[value]")) choice.ariaPressed = String(choice.getAttribute("value") === shared);
    item.querySelectorAll("label").forEach((label, j) => {
      const { port, value } = input.outputs[j];
      const text = chosen.outputs.get(input.key)?.[port] ?? value;
      fill(/** @type {HTMLInputElement} */ (label.control), text);
      label.hidden = !isSelected && !text;
    });
    if (isSelected && scrolledTo !== selected) item.scrollIntoView({ block: "nearest" });
  });
  scrolledTo = selected;
}

/**
 * @param {Input} input
 * @param {Input[]} switched it, and the rows of its places
 */
function row(input, switched) {
  const { key, label, aside, isPlace, places, condition, nodes, outputs } = input;
  const name = isPlace ? `${label} ${aside}` : label;
  /** @type {Status[]} */
  const results = condition ? ["success", "failure"] : ["running", "success", "failure"];
  const choices = results.map((status) => button({ value: status, title: status, "aria-label": `${name}: ${status}` }, () => {
    for (const each of switched) chosen.results.set(each.key, status);
    changed();
  }, icon(status)));
  const show = () => {
    const pane = view.panes.find((each) => each.placeOf(nodes[0]) >= 0);
    if (pane) visit(pane, pane.placeOf(nodes[0]));
  };
  const words = isPlace ? [aside || label] : named({ label, aside: places > 0 ? `all ${count(places)}` : "" });
  return html("li", { class: isPlace ? "place" : "" },
    button({ class: "link", title: outputs.length > 0 ? `${name}: select it to give its outputs` : name }, show, ...words),
    html("div", { class: "group" }, ...choices),
    ...outputs.map(({ port }) => outputField(key, name, port)));
}

/**
 * @param {string} key
 * @param {string} name
 * @param {string} port
 */
function outputField(key, name, port) {
  const field = html("input", { placeholder: "on success", "aria-label": `${name}: ${port}`, autocomplete: "off", spellcheck: "false" });
  field.oninput = () => chosen.outputs.set(key, { ...chosen.outputs.get(key), [port]: field.value });
  return html("label", {}, port, field);
}

/** @param {{key: string, text: string}} write */
function written({ key, text }) {
  const remove = () => {
    chosen.unwrite.push(key);
    changed();
  };
  return html("li", {}, text, button({ class: "link", "aria-label": `Do not write ${key}` }, remove, "×"));
}
