// Draws one lane of the timeline from its letters.

import { badge, clamp, svg } from "./dom.js";

const middle = 11;
const badgeWidth = 12;

/**
 * How each letter ends a run, the gravest last. A capital says that a new run began as well.
 * @type {Record<string, string>}
 */
export const endings = { k: "skipped", s: "success", h: "halted", f: "failure", e: "error" };

/**
 * Where badges do not fit, endings differ in their top and height.
 * @type {Record<string, [number, number]>}
 */
const slivers = { success: [7, 8], failure: [1, 20], halted: [4, 14], skipped: [10, 2], error: [1, 20] };

/**
 * @param {string} cells
 * @param {number} cell the width of one
 */
export function drawCells(cells, cell) {
  const letters = cells.toLowerCase();
  const shapes = [];
  for (const { 0: run, index } of cells.matchAll(/[rA-Z]+/g)) {
    // A tick is the middle of its cell, so one action's bar begins where the other's ends.
    const length = run.length - (cells[index + run.length] in endings ? 0 : 0.5);
    shapes.push(svg("rect", { class: "bar", x: (index + 0.5) * cell - 4, y: middle - 4, width: length * cell + 4, height: 8, rx: 4 }));
  }
  const ends = [...letters.matchAll(/[^r ]/g)].map(({ index }) => index * cell);
  const badgesFit = ends.every((x, i) => i === 0 || x - ends[i - 1] >= badgeWidth);
  for (const [letter, status] of Object.entries(endings)) {
    for (const { 0: stretch, index } of letters.matchAll(new RegExp(badgesFit ? letter : `${letter}+`, "g"))) {
      const [y, height] = slivers[status];
      shapes.push(badgesFit
        ? badge(status, (index + 0.5) * cell, middle, clamp(cell - 1, badgeWidth, 15))
        : svg("rect", { class: `badge ${status}`, x: index * cell, y, width: stretch.length * cell, height }));
    }
  }
  return shapes;
}
