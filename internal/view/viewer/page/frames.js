// Shows the tick that the view is at: statuses on the trees, the time, and the blackboard.

import { ask } from "./api.js";
import { find, html, redraw } from "./dom.js";
import { tables } from "./entries.js";
import { timeText } from "./time.js";
import { view } from "./view.js";

/** @import { Frame } from "./types.js" */

export async function drawFrames() {
  const { panes, tick } = view;
  /** @type {Frame[]} */
  const frames = await Promise.all(panes.map(({ run }) => ask("frame", { run: run.name, tick })));
  await Promise.all(panes.map((pane, i) => pane.show(tick, frames[i])));
  const time = frames[0]?.time ?? null;
  find("#time").textContent = time === null ? "" : timeText(time);

  const boards = frames.map((frame, i) => ({ title: panes.length > 1 ? panes[i].run.name : "", entries: frame.blackboard }));
  redraw(find("#blackboard"), boards, () => [
    html("h2", {}, "Blackboard"),
    ...(boards.some(({ entries }) => entries.length > 0)
      ? boards.flatMap(({ title, entries }) => [html("h3", {}, title), ...tables(entries)])
      : [html("p", { class: "quiet" }, "No entries.")]),
  ]);
}
