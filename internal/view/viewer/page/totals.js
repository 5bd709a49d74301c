// The table of each action's runs, which takes the timeline's place.

import { ask, remember } from "./api.js";
import { button, count, find, html, named, redraw } from "./dom.js";
import { lengthText } from "./time.js";
import { changed, goTo, version, view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Total } from "./types.js" */
/** @typedef {"runs" | "failures" | "halts" | "time" | "longest"} Column */

/** @type {[Column, string, (n: number) => string][]} */
const columns = [["runs", "Runs", count], ["failures", "Failures", count], ["halts", "Halts", count], ["time", "Total time", lengthText], ["longest", "Longest", lengthText]];
const mostRows = 500;

const panel = find("#totals");
/** @type {Column} */
let order = "runs";
/** @type {{pane: Pane, total: Total}[]} */
let rows = [];
/** @type {ReturnType<typeof remember<Total[][]>>} */
const fetched = remember();

find("#show-totals").onclick = () => {
  find("#timeline").hidden = panel.hidden;
  panel.hidden = !panel.hidden;
  find("#show-totals").ariaPressed = String(!panel.hidden);
  changed();
};

export async function drawTotals() {
  if (panel.hidden) return;
  const { panes } = view;
  const totals = await fetched(version(), () => Promise.all(panes.map(({ run }) => ask("totals", { run: run.name }))));
  rows = panes.flatMap((pane, i) => totals[i].map((total) => ({ pane, total })))
    .sort((a, b) => b.total[order] - a.total[order]).slice(0, mostRows);
  redraw(find("#totals thead"), order, () => [html("tr", {}, html("th", {}, "Action"), ...columns.map(heading))]);
  // The figures are filled in apart, so that a live run's rows stay put to be clicked.
  const body = find("#totals tbody");
  redraw(body, rows.map(({ pane, total }) => [pane.run.name, total.key, total.label, total.aside]), () => rows.map((_, i) => row(i)));
  rows.forEach(({ total }, i) => body.children[i].querySelectorAll("td > *").forEach((figure, j) => {
    const [column, , text] = columns[j];
    figure.textContent = text(total[column]);
    figure.classList.toggle("none", total[column] === 0);
  }));
}

/** @param {typeof columns[number]} column */
function heading([column, title]) {
  const sort = () => {
    order = column;
    changed();
  };
  return html("th", { "aria-sort": column === order ? "descending" : "none" }, button({ class: "link", title: "Sort by this" }, sort, title));
}

/** @param {number} i */
function row(i) {
  const { pane, total } = rows[i];
  const show = () => visit(rows[i].pane, rows[i].pane.placeOf(total.key));
  const longest = () => {
    goTo(rows[i].total.longestTick);
    show();
  };
  const figures = columns.map(([column]) =>
    html("td", { class: column }, column === "longest" ? button({ class: "link", title: "Go to its start" }, longest) : html("span")));
  const tree = view.panes.length > 1 ? `${pane.run.name}: ` : "";
  return html("tr", {}, html("th", {}, button({ class: "link" }, show, tree, ...named(total))), ...figures);
}
