// Load errors and lint findings, in a list and on their nodes.

import { button, find, html, icon, redraw } from "./dom.js";
import { view, visit } from "./view.js";

/** @import { Problem } from "./types.js" */

export function drawProblems() {
  const { problems } = view.state;
  find("#problems").hidden = problems.length === 0;
  redraw(find("#problems ul"), problems, () => problems.map(item));
  // Errors go last, to cover a warning on the same node.
  const ranked = problems.toSorted((a, b) => b.severity.localeCompare(a.severity));
  for (const pane of view.panes) {
    const own = ranked.filter(({ run }) => run === pane.run.name);
    pane.picture?.flag("problem", own.flatMap(({ places = [], severity }) => places.map((place) => /** @type {[number, string]} */ ([pane.shown(place), severity]))));
  }
}

/** @param {Problem} problem */
function item({ run, places = [], severity, where, text }) {
  const show = () => {
    const pane = view.panes.find((each) => each.run.name === run);
    if (pane) visit(pane, places[0]);
  };
  const source = places.length > 0 ? button({ class: "link" }, show, where || "show") : html("span", { class: "quiet" }, where);
  return html("li", {}, icon(severity), html("div", {}, html("p", {}, text), source));
}
