// The selected node: where and what it is, what its ports held, and why it did what it did.

import { ask, tell } from "./api.js";
import { button, count, find, html, icon, redraw } from "./dom.js";
import { valueOf } from "./entries.js";
import { lengthText, timeText } from "./time.js";
import { goTo, seek, selection, view, visit } from "./view.js";

/** @import { Pane } from "./pane.js" */
/** @import { Port, Reason } from "./types.js" */

find("#earlier").onclick = () => seek("change", true, selection()).catch(tell);
find("#later").onclick = () => seek("change", false, selection()).catch(tell);
find("#earlier-failure").onclick = () => seek("failure", true, selection()).catch(tell);
find("#later-failure").onclick = () => seek("failure", false, selection()).catch(tell);

export async function drawInspector() {
  const selected = selection();
  /** @type {{reasons: Reason[], ports: Port[] | null}} */
  const { reasons, ports } = selected ? await ask("node", { run: selected.pane.run.name, tick: view.tick, node: selected.key }) : { reasons: [] };
  for (const pane of view.panes) {
    const mine = pane === selected?.pane;
    const cause = reasons.at(-1)?.because ?? -1;
    pane.picture?.ring("selected", mine ? selected.place : -1);
    pane.picture?.ring("cause", mine && cause !== selected.place ? cause : -1);
  }

  find("#no-node").hidden = selected !== undefined;
  find("#node").hidden = selected === undefined;
  if (!selected) return;
  const { pane } = selected;
  const place = pane.placeOf(selected.key); // the tree may have changed meanwhile
  if (place < 0) return;
  const rows = ports ?? pane.places[place].ports.map(([name, text]) => ({ name, text, entries: [] }));
  const node = [pane.run.name, pane.loaded, place];
  redraw(find("#about"), node, () => describe(pane, place));
  redraw(find("#ports"), rows, () => rows.map(portRow));
  redraw(find("#reasons"), [node, reasons.map((reason) => ({ ...reason, took: 0 }))], () => reasons.length > 0
    ? reasons.map((reason) => explain(pane, place, reason))
    : [html("li", { class: "quiet" }, pane.frame?.dropped ? "This tick was dropped." : "It has not run up to this tick.")]);
  // These change on every tick of a run, and the links beside them must stay put to be clicked.
  document.querySelectorAll("#reasons .took").forEach((element, i) => (element.textContent = tookText(reasons[i])));
}

/**
 * @param {Pane} pane
 * @param {number} place
 */
function describe(pane, place) {
  const node = pane.places[place];
  const path = pane.ancestors(place).map((at) => button({ class: "link" }, () => visit(pane, at), pane.places[at].label));
  const facts = [node.id === node.label ? "" : node.id, node.role, node.where].filter(Boolean);
  return [html("nav", { id: "path", "aria-label": "Path" }, ...path), html("h3", { class: "name" }, node.label), html("p", { class: "quiet" }, facts.join(" · "))];
}

/** @param {Port} port */
function portRow({ name, text, entries }) {
  // An old recording or a robot may not tell every entry, so only the playground knows that one is not set.
  const unset = view.state.mode === "playground" ? "not set" : "no value recorded";
  const values = entries.map((entry) =>
    html("div", { "data-change": entry.change, title: entry.owner }, `${entry.name} = `, ...valueOf(entry, unset)));
  return html("tr", {}, html("th", {}, name), html("td", {}, text, ...values));
}

/** @param {Reason} reason */
function tookText({ status, took }) {
  if (!took) return "";
  return status === "running" ? `running for ${lengthText(took)}` : `after ${lengthText(took)}`;
}

/**
 * @param {Pane} pane
 * @param {number} place
 * @param {Reason} reason
 */
function explain(pane, place, { tick, status, text, because, time }) {
  const details = [
    time === undefined ? "" : html("time", { class: "quiet", title: timeText(time) }, timeText(time, "exact")),
    html("span", { class: "took quiet" }),
    tick > 0 ? button({ class: "link" }, () => goTo(tick), `tick ${count(tick)}`) : "",
    because !== place && pane.places[because] ? button({ class: "link" }, () => visit(pane, because), `show ${pane.places[because].label}`) : "",
  ];
  return html("li", {}, icon(status), html("div", {}, html("p", {}, text), html("div", { class: "details" }, ...details)));
}
