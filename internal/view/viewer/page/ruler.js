// The numbers or times above the timeline's lanes.

import { count, svg } from "./dom.js";
import { isVirtual, timeText } from "./time.js";

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];
const decimal = Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const onTheClock = [
  ...decimal.filter((millis) => millis < 20 * second), 30 * second,
  ...[1, 2, 5, 10, 30].map((n) => n * minute), ...[1, 2, 6, 12].map((n) => n * hour), ...decimal.map((n) => n * day),
];

/**
 * @param {number} from the first tick
 * @param {number} span how many ticks
 * @param {number} width
 */
export function tickLabels(from, span, width) {
  const room = count(from + span).length * 7 + 24;
  const every = decimal.find((ticks) => ticks * width / span >= room) ?? span;
  return multiples(every, from, from + span - 1).map((tick) => label((tick - from + 0.5) * width / span, count(tick)));
}

/**
 * @param {number[]} times the first and the last
 * @param {number} width
 */
export function timeLabels([first, last], width) {
  const every = onTheClock.find((millis) => millis * width / (last - first) >= 110) ?? last - first;
  const format = every < second ? "exact" : every < day ? "second" : "day";
  const zone = isVirtual(first) ? 0 : new Date(first).getTimezoneOffset() * minute;
  const margin = 36 * (last - first) / width; // so that no label is cut
  return multiples(every, first + margin - zone, last - margin - zone).map((time) => label((time + zone - first) * width / (last - first), timeText(time + zone, format)));
}

/**
 * @param {number} step
 * @param {number} least
 * @param {number} most
 */
function multiples(step, least, most) {
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.max(0, Math.floor(most / step) - first + 1) }, (_, i) => (first + i) * step);
}

/**
 * @param {number} x
 * @param {string} text
 */
const label = (x, text) => svg("text", { x, y: 17 }, text);
