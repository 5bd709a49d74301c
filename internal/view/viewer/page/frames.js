// Shows the tick that the view is at: statuses on the trees, the time, and the blackboard.

import { ask } from "./api.js";
import { find, html, redraw } from "./dom.js";
import { view } from "./view.js";

/** @import { Entry, Frame } from "./types.js" */

export async function drawFrames() {
  const { panes, tick } = view;
  /** @type {Frame[]} */
  const frames = await Promise.all(panes.map(({ run }) => ask("frame", { run: run.name, tick })));
  await Promise.all(panes.map((pane, i) => pane.show(tick, frames[i])));
  find("#time").textContent = frames[0]?.time ?? "";

  const boards = frames.map((frame, i) => ({ title: panes.length > 1 ? panes[i].run.name : "", entries: frame.blackboard }));
  redraw(find("#blackboard"), boards, () => [
    html("h2", {}, "Blackboard"),
    ...(boards.some(({ entries }) => entries.length > 0)
      ? boards.flatMap(({ title, entries }) => [html("h3", {}, title), ...tables(entries)])
      : [html("p", { class: "quiet" }, "No entries.")]),
  ]);
}

/**
 * A table for the root's entries, one for the globals, and one for each subtree.
 * @param {Entry[]} entries
 */
function tables(entries) {
  const owners = new Map();
  for (const entry of entries) {
    if (!owners.has(entry.owner)) owners.set(entry.owner, html("table", {}, entry.owner && html("caption", {}, entry.owner)));
    owners.get(entry.owner).append(row(entry));
  }
  return [...owners.values()];
}

const signs = { "": "", added: "+", changed: "•", removed: "−" };

/** @param {Entry} entry */
function row({ name, value, was, change }) {
  return html("tr", { "data-change": change, title: change && `${change} in this tick` },
    html("td", { class: "sign" }, signs[change]),
    html("th", {}, name),
    html("td", {}, was && html("del", {}, was), was && " ", html("span", { class: "value" }, value)));
}
