// The timeline: the whole run or a window of it, with a lane for each action.

import { ask, remember, tell } from "./api.js";
import { button, clamp, find, html, named, redraw, svg } from "./dom.js";
import { drawCells, endings } from "./lane.js";
import { tickLabels, timeLabels } from "./ruler.js";
import { isVirtual } from "./time.js";
import { changed, goTo, seek, selection, version, view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Lane, Timeline } from "./types.js" */
/** @typedef {Lane & {pane: Pane, kind: string}} Row */

const [fewestTicks, narrowestCell, laneHeight] = [16, 3, 22];
const [timeline, names, tracks, cursor] = ["#timeline", ".names", ".tracks", ".cursor"].map(find);

/** The window: its first tick, its length, and the length that the user chose, or 0 for all. */
let [from, span, chosenSpan] = [1, fewestTicks, 0];
/** @type {boolean | undefined} whether to draw by time, once the user has said */
let chosenByTime;
/** @type {{rows: Row[], ticks: number[], cell: number}} */
let drawn = { rows: [], ticks: [], cell: 1 };
let scrolledTo = "";
let mostLanes = 0;
/** @type {ReturnType<typeof remember<Timeline[]>>} */
const fetched = remember();

const wholeSpan = () => view.last - Math.max(1, view.first) + 1;
const byTime = () => view.panes.length === 1 && (chosenByTime ?? !isVirtual(view.panes[0].time));

function moveWindow() {
  span = chosenSpan || Math.max(wholeSpan(), fewestTicks);
  if (view.tick < from || view.tick >= from + span) from = view.tick - Math.floor(span / 2);
  from = clamp(view.following ? Infinity : from, Math.max(1, view.first), view.last - span + 1);
}

export async function drawTimeline() {
  if (timeline.hidden) return;
  moveWindow();
  const { panes, tick } = view;
  const width = tracks.clientWidth;
  const request = { from, count: span, columns: Math.floor(width / narrowestCell), byTime: byTime(), node: selection()?.key };
  const answers = await fetched([request, version(), panes.map((pane) => pane.loaded)], () =>
    Promise.all(panes.map(({ run }) => ask("timeline", { run: run.name, tick, ...request }))));
  // Two runs' lanes each come under a heading.
  const rows = panes.flatMap((pane, i) => [
    ...(panes.length > 1 ? [{ pane, key: pane.places[0]?.key, label: pane.run.name, aside: "", cells: "", kind: "heading" }] : []),
    ...answers[i].lanes.map((lane) => ({ pane, ...lane, kind: "" })),
  ]);
  const { columns = 1, ticks = [], times = null, gaps = [] } = answers.toSorted((a, b) => b.ticks.length - a.ticks.length)[0] ?? {};
  const cell = width / columns;
  drawn = { rows, ticks, cell };

  redraw(find(".ruler"), [request, times, width], () => times ? timeLabels(times, width) : tickLabels(request.from, request.count, width));
  redraw(names, rows.map((row) => [row.pane.run.name, row.key, row.label, row.aside, isSelected(row)]), () => rows.map(name));
  const loop = loopColumns(ticks, request.from);
  redraw(tracks, [rows.map((row) => row.cells), gaps, loop, cell], () => [
    ...rows.map(({ cells, kind }) => svg("svg", { class: `lane ${kind}` }, ...drawCells(cells, cell))),
    ...gaps.map(([first, end]) => cover(html("div", { class: "gap", title: "dropped" }), first, end)),
    ...loop.map(([first, end]) => cover(html("div", { class: "loop" }), first, end)),
  ]);
  const column = ticks.findIndex((last) => last >= tick);
  cover(cursor, column, column + 1).hidden = tick < request.from || column < 0;
  find("#no-lanes").hidden = rows.length > 0 || panes.length === 0;
  drawControls();
  showSelectedLane();
}

/**
 * The columns of the ticks that repeat for ever, if any are on show.
 * @param {number[]} ticks the last of each column
 * @param {number} firstTick
 */
function loopColumns(ticks, firstTick) {
  const [first, last] = [view.state.loop, view.last].map((tick) => ticks.findIndex((each) => each >= tick));
  return view.state.loop === 0 || first < 0 || firstTick > view.last ? [] : [[first, last < 0 ? ticks.length : last + 1]];
}

function drawControls() {
  // The height only grows, so that the stage keeps still as the window moves.
  mostLanes = Math.max(mostLanes, drawn.rows.length);
  find("footer").style.setProperty("--lanes", String(mostLanes));
  find("#all-ticks").ariaPressed = String(chosenSpan === 0);
  Object.assign(find("#by-time"), { ariaPressed: String(byTime()), hidden: view.panes.length > 1 });
}

/**
 * Lays an element over some columns.
 * @param {HTMLElement} element
 * @param {number} first
 * @param {number} end
 */
function cover(element, first, end) {
  Object.assign(element.style, { left: `${first * drawn.cell}px`, width: `${(end - first) * drawn.cell}px` });
  return element;
}

/** Scrolls to the lane of a node that was just selected, or to the first one beneath it. */
function showSelectedLane() {
  const selected = selection();
  const row = drawn.rows.findIndex(({ pane, key }) => pane === selected?.pane && pane.contains(selected.place, pane.placeOf(key)));
  const wanted = row < 0 ? "" : `${selected?.key} ${row}`;
  if (wanted && wanted !== scrolledTo) names.children[row].scrollIntoView({ block: "nearest" });
  scrolledTo = wanted;
}

/** @param {Row} row */
const isSelected = ({ pane, key }) => selection()?.pane === pane && selection()?.key === key;

/** @param {Row} row */
function name(row) {
  const { pane, key, label, aside, kind } = row;
  const attributes = { class: kind, title: `${label} ${aside}`, "aria-current": String(isSelected(row)) };
  return button(attributes, () => visit(pane, pane.placeOf(key)), ...named(row));
}

/** @param {number} factor */
function zoom(factor) {
  const wanted = Math.max(Math.round(Math.min(span, wholeSpan()) * factor), byTime() ? 2 : fewestTicks);
  chosenSpan = wanted < wholeSpan() ? wanted : 0;
  from = view.tick - Math.floor(chosenSpan / 2);
  changed();
}

/** @param {PointerEvent} event */
function scrub(event) {
  const { rows, ticks, cell } = drawn;
  const { left, top, width } = tracks.getBoundingClientRect();
  const x = event.clientX - left;
  if (event.buttons !== 1 || x < 0 || x > width || ticks.length === 0) return;
  const column = Math.min(Math.floor(x / cell), ticks.length - 1);
  const row = event.type === "pointerdown" && tracks.contains(/** @type {Node} */ (event.target)) ? rows[Math.floor((event.clientY - top) / laneHeight)] : undefined;
  // By time a column may have no tick of its own, and lie under the badge of the next.
  const tick = ticks[column] === ticks[column - 1] ? ticks[Math.min(column + 2, ticks.length - 1)] : ticks[column];
  if (!row || !goToMishap(row, column)) goTo(tick);
}

/**
 * A column may be many ticks wide, so a click on a failure or halt seeks its very tick.
 * @param {Row} row
 * @param {number} column
 */
function goToMishap(row, column) {
  const { ticks, cell } = drawn;
  const near = [0, -1, 1, -2, 2].filter((offset) => Math.abs(offset) * cell <= 7).map((offset) => column + offset);
  const at = near.find((each) => /[hfe]/i.test(row.cells[each] ?? ""));
  if (at === undefined) return false;
  seek(endings[row.cells[at].toLowerCase()] === "halted" ? "halt" : "failure", false, row, ticks[at - 1] ?? from - 1).catch(tell);
  return true;
}

timeline.onpointerdown = timeline.onpointermove = scrub;
find("#more-ticks").onclick = () => zoom(4);
find("#fewer-ticks").onclick = () => zoom(0.25);
find("#all-ticks").onclick = () => zoom(Infinity);
find("#by-time").onclick = () => {
  chosenByTime = !byTime();
  changed();
};
addEventListener("resize", changed);
