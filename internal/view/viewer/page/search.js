// Finds nodes by their name, ID or ports.

import { count, find, findInput } from "./dom.js";
import { view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */

const box = findInput("#search");
/** @type {{pane: Pane, place: number}[]} */
let matches = [];
let current = 0;
let searched = "";

/** @param {string} text */
const plain = (text) => text.normalize().toLowerCase();

export function drawSearch() {
  const wanted = plain(box.value.trim());
  const search = JSON.stringify([wanted, view.panes.map((pane) => [pane.run.name, pane.loaded])]);
  if (search !== searched) {
    searched = search;
    current = 0;
    matches = !wanted ? [] : view.panes.flatMap((pane) => pane.places.flatMap(({ label, id, ports }, place) =>
      plain([label, id, ...ports.flat()].join("\n")).includes(wanted) ? [{ pane, place }] : []));
  }
  for (const pane of view.panes) {
    pane.picture?.highlight("match", matches.filter((match) => match.pane === pane).map(({ place }) => pane.shown(place)));
    pane.element.classList.toggle("searching", matches.length > 0);
  }
  find("#matches").textContent = matches.length > 0 ? `${count(current + 1)} of ${count(matches.length)}` : wanted && "No match";
}

/** @param {number} step */
function move(step) {
  drawSearch();
  if (matches.length === 0) return;
  current = (current + step + matches.length) % matches.length;
  visit(matches[current].pane, matches[current].place);
}

box.oninput = () => move(0);
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) move(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  box.value = "";
  box.blur();
  drawSearch();
});
