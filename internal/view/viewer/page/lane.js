// Draws one lane of the timeline from its letters.

import { badge, svg } from "./dom.js";

const middle = 11;

/**
 * How each letter ends a run. "H" is a halt with a new start in the same tick.
 * @type {Record<string, string>}
 */
const endings = { s: "success", f: "failure", h: "halted", H: "halted", k: "skipped", e: "error" };

/**
 * Where badges do not fit, endings differ in their top and height.
 * @type {Record<string, [number, number]>}
 */
const slivers = { success: [3, 8], failure: [11, 8], halted: [1, 20], skipped: [10, 2], error: [1, 20] };

/**
 * @param {string} cells
 * @param {number} cell the width of a tick
 */
export function drawCells(cells, cell) {
  const shapes = [];
  for (const { 0: gap, index } of cells.matchAll(/\?+/g)) {
    shapes.push(svg("rect", { class: "gap", x: index * cell, width: gap.length * cell, height: 2 * middle }, svg("title", {}, "dropped")));
  }
  for (const { 0: run, index } of cells.matchAll(/[rH]+/g)) {
    // A tick is the middle of its cell, so one action's bar begins where the other's ends.
    const length = run.length - (cells[index + run.length] in endings ? 0 : 0.5);
    shapes.push(svg("rect", { class: "bar", x: (index + 0.5) * cell - 4, y: middle - 4, width: length * cell + 4, height: 8, rx: 4 }));
  }
  for (const { 0: letters, index } of cells.matchAll(cell >= 12 ? /[sfhHke]/g : /([sfhHke])\1*/g)) {
    const status = endings[letters[0]];
    const [y, height] = slivers[status];
    shapes.push(cell >= 12
      ? badge(status, (index + 0.5) * cell, middle, Math.min(15, cell - 1))
      : svg("rect", { class: `badge ${status}`, x: index * cell, y, width: Math.max(2, letters.length * cell), height }));
  }
  return shapes;
}
