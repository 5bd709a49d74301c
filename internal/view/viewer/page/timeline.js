// The timeline: a window of ticks around the one shown, with a lane for each action.

import { ask } from "./api.js";
import { button, clamp, count, find, html, redraw, svg } from "./dom.js";
import { drawCells } from "./lane.js";
import { changed, goTo, view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Lane } from "./types.js" */
/** @typedef {Lane & {pane: Pane, kind: string}} Row */

const labelWidth = 190;
const [fewestTicks, mostTicks] = [16, 2000];

const ruler = svg("svg", { class: "ruler" });
const cursor = html("div", { class: "cursor" });
const names = html("div", { class: "names" });
const tracks = html("div", { class: "tracks" });
const note = html("p", { class: "quiet" }, "Each action that runs in these ticks gets a lane.");
const timeline = find("#timeline");
timeline.style.setProperty("--label-width", `${labelWidth}px`);
timeline.append(html("div", { class: "corner" }), ruler, names, html("div", { class: "lanes" }, tracks, cursor, note));

/** The window: its first tick, its length, and the length that the user chose. */
let [from, span, chosenSpan] = [1, fewestTicks, 0];

const cellWidth = () => (timeline.clientWidth - labelWidth - 16) / span;

function moveWindow() {
  const first = Math.max(1, view.first);
  span = chosenSpan || clamp(view.last - first + 2, fewestTicks, 64);
  if (view.tick < from || view.tick >= from + span) from = view.tick - Math.floor(span / 2);
  from = clamp(view.following ? Infinity : from, first, view.last - span + 1);
}

export async function drawTimeline() {
  moveWindow();
  const { panes, tick } = view;
  /** @type {Lane[][]} */
  const lanes = await Promise.all(panes.map(({ run }) => ask("lanes", { run: run.name, tick, from, count: span })));
  const cell = cellWidth();
  // Two runs' lanes each come under a heading.
  const rows = panes.flatMap((pane, i) => [
    ...(panes.length > 1 ? [{ pane, place: 0, label: pane.run.name, cells: "", kind: "heading" }] : []),
    ...lanes[i].map((lane) => ({ pane, ...lane, kind: "" })),
  ]);
  redraw(ruler, [from, span, cell], () => numbers(cell));
  redraw(names, rows.map((row) => [row.pane.run.name, row.place, row.label, isSelected(row)]), () => rows.map(name));
  redraw(tracks, [lanes, cell], () => rows.map(({ cells, kind }) => svg("svg", { class: `lane ${kind}` }, ...drawCells(cells, cell))));
  // The height follows the trees and not the window, so that the stage keeps still.
  const actions = panes.reduce((sum, pane) => sum + pane.places.filter(({ role }) => role === "action").length, 0);
  timeline.style.setProperty("--lanes", String(panes.length > 1 ? actions + panes.length : Math.min(actions, 5)));
  cursor.hidden = tick < from;
  note.hidden = rows.length > 0 || panes.length === 0;
  cursor.style.left = `${(tick - from) * cell}px`;
  cursor.style.width = `${Math.max(2, cell)}px`;
}

/** @param {Row} row */
const isSelected = ({ pane, place }) => view.selected?.pane === pane && view.selected.place === place;

/** @param {Row} row */
function name(row) {
  const { pane, place, label, kind } = row;
  return button({ class: kind, title: label, "aria-current": String(isSelected(row)) }, () => place >= 0 && visit(pane, place), label);
}

/** @param {number} cell */
function numbers(cell) {
  const room = count(from + span).length * 7 + 16;
  const every = [1, 2, 5, 10, 20, 50, 100, 200].find((ticks) => ticks * cell >= room) ?? 500;
  const labels = [];
  for (let tick = Math.ceil(from / every) * every; tick < from + span; tick += every) {
    labels.push(svg("text", { x: (tick - from + 0.5) * cell, y: 15 }, count(tick)));
  }
  return labels;
}

/** @param {number} factor */
function zoom(factor) {
  chosenSpan = clamp(Math.round(span * factor), fewestTicks, mostTicks);
  from = view.tick - Math.floor(chosenSpan / 2);
  changed();
}

/** @param {PointerEvent} event */
function scrub(event) {
  const x = event.clientX - tracks.getBoundingClientRect().left;
  if (event.buttons !== 1 || x < 0 || x > cellWidth() * span) return;
  goTo(from + Math.floor(x / cellWidth()));
}

timeline.onpointerdown = timeline.onpointermove = scrub;
find("#more-ticks").onclick = () => zoom(2);
find("#fewer-ticks").onclick = () => zoom(0.5);
addEventListener("resize", changed);
