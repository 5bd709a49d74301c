// Finds nodes by their name, ID or ports, and lists them with their paths.

import { button, count, find, findInput, html, named, redraw } from "./dom.js";
import { view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Place } from "./types.js" */

const box = findInput("#search");
const list = find("#results");
const perPage = 50;
/** @type {{pane: Pane, place: number, rank: number}[]} */
let matches = [];
let current = 0;
let searched = "";

/** @param {string} text */
const plain = (text) => text.normalize().toLowerCase();

/**
 * How well a node matches, from 0 for its very name; -1 for not at all.
 * @param {Place} node
 * @param {string} wanted
 */
function rankOf({ label, id, ports }, wanted) {
  const [name, rest] = [plain(label), plain([id, ...ports.flat()].join("\n"))];
  return [name === wanted, plain(id) === wanted, name.startsWith(wanted), name.includes(wanted), rest.includes(wanted)].indexOf(true);
}

export function drawSearch() {
  const wanted = plain(box.value.trim());
  const search = JSON.stringify([wanted, view.panes.map((pane) => [pane.run.name, pane.loaded])]);
  if (search !== searched) {
    searched = search;
    current = 0;
    matches = !wanted ? [] : view.panes.flatMap((pane) => pane.places.map((node, place) => ({ pane, place, rank: rankOf(node, wanted) })))
      .filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  }
  for (const pane of view.panes) {
    pane.picture?.highlight("match", matches.filter((match) => match.pane === pane).map(({ place }) => pane.shown(place)));
    pane.element.classList.toggle("searching", matches.length > 0);
  }
  find("#matches").textContent = matches.length > 0 ? `${count(current + 1)} of ${count(matches.length)}` : wanted && "No match";

  const first = current - current % perPage;
  list.hidden = matches.length < 2;
  redraw(list, [search, first], () => matches.slice(first, first + perPage).map((_, i) => result(first + i)));
  [...list.children].forEach((item, i) => (item.ariaCurrent = String(first + i === current)));
}

/** @param {number} at */
function result(at) {
  const { pane, place } = matches[at];
  const path = pane.ancestors(place).map((ancestor) => pane.places[ancestor].label).join(" › ");
  return button({ title: path }, () => moveTo(at), html("b", {}, ...named(pane.places[place])), html("small", {}, html("bdi", {}, path)));
}

/** @param {number} at */
function moveTo(at) {
  if (matches.length === 0) return;
  current = (at + matches.length) % matches.length;
  visit(matches[current].pane, matches[current].place);
  drawSearch();
  list.children[current % perPage].scrollIntoView({ block: "nearest" });
}

box.oninput = () => {
  drawSearch();
  moveTo(current);
};
box.addEventListener("keydown", (event) => {
  const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    moveTo(current + step);
  } else if (event.key === "Escape") {
    box.value = "";
    drawSearch();
  }
});
