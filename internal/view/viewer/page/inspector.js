// The selected node: what it is, and why it did what it did.

import { ask, tell } from "./api.js";
import { breakButton } from "./debugger.js";
import { button, count, find, html, icon, redraw } from "./dom.js";
import { goTo, seek, view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Place, Reason } from "./types.js" */

export async function drawInspector() {
  const { selected, tick } = view;
  /** @type {Reason[]} */
  const reasons = selected ? await ask("why", { run: selected.pane.run.name, tick, place: selected.place }) : [];
  for (const pane of view.panes) {
    const mine = pane === selected?.pane;
    const cause = reasons.at(-1)?.because ?? -1;
    pane.picture?.ring("selected", mine ? selected.place : -1);
    pane.picture?.ring("cause", mine && cause !== selected.place ? cause : -1);
  }

  const panel = find("#inspector");
  if (!selected) {
    return redraw(panel, "", () => [html("h2", {}, "Why"), html("p", { class: "quiet" }, "Click a node to see why it started, failed or was halted.")]);
  }
  const { pane, place } = selected;
  redraw(panel, [pane.run.name, pane.loaded, place, pane.run.debugger?.breaks], () => [
    html("h2", {}, "Why"),
    ...describe(pane.places[place]),
    html("ul", { id: "reasons" }),
    html("div", { class: "actions" },
      button({ title: "Its previous start or end ([)" }, () => seek(true).catch(tell), "Earlier"),
      button({ title: "Its next start or end (])" }, () => seek(false).catch(tell), "Later"),
      breakButton(pane, place)),
  ]);
  redraw(find("#reasons"), reasons, () => reasons.length > 0
    ? reasons.map((reason) => explain(pane, place, reason))
    : [html("li", { class: "quiet" }, "Nothing is recorded of it up to this tick.")]);
}

/** @param {Place} node */
function describe(node) {
  const facts = [node.id === node.label ? "" : node.id, node.role, node.where].filter(Boolean);
  const ports = node.ports.map(([name, value]) => html("tr", {}, html("th", {}, name), html("td", {}, value)));
  return [html("h3", { class: "name" }, node.label), html("p", { class: "quiet" }, facts.join(" · ")), html("table", {}, ...ports)];
}

/**
 * @param {Pane} pane
 * @param {number} place
 * @param {Reason} reason
 */
function explain(pane, place, { tick, status, text, because }) {
  const links = [button({ class: "link" }, () => goTo(tick), `tick ${count(tick)}`)];
  if (because !== place && pane.places[because]) {
    links.push(button({ class: "link" }, () => visit(pane, because), `show ${pane.places[because].label}`));
  }
  return html("li", {}, icon(status), html("div", {}, html("p", {}, text), ...links));
}
