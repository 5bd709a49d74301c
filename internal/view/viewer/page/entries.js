// Blackboard entries: their tables, and their values wherever they are shown.

import { html } from "./dom.js";

/** @import { Entry } from "./types.js" */

/**
 * A table for the root's entries, one for the globals, and one for each subtree.
 * @param {Entry[]} entries
 */
export function tables(entries) {
  const owners = new Map();
  for (const entry of entries) {
    if (!owners.has(entry.owner)) owners.set(entry.owner, html("table", {}, entry.owner && html("caption", {}, entry.owner)));
    owners.get(entry.owner).append(row(entry));
  }
  return [...owners.values()];
}

const signs = { "": "", added: "+", changed: "•", removed: "−" };

/** @param {Entry} entry */
function row(entry) {
  const { name, change, late } = entry;
  return html("tr", { "data-change": change, title: change && `${change} ${late ? "after" : "in"} this tick` },
    html("td", { class: "sign" }, signs[change]),
    html("th", {}, name),
    html("td", {}, ...valueOf(entry, "")));
}

/**
 * A value, after the one that it replaced in this tick.
 * @param {Entry} entry
 * @param {string} unset what to say if there is none
 */
export function valueOf({ value, was, late }, unset) {
  return [was && html("del", {}, was), was && " ", html("span", { class: "value" }, value || unset), late ? html("small", { class: "late" }, "after the tick") : ""];
}
