// Writes times and lengths of time, which the server gives in milliseconds.

const year = 365 * 24 * 3600 * 1000;

/**
 * A virtual clock begins at the epoch.
 * @param {number} time
 */
export const isVirtual = (time) => time < 20 * year;

/** @type {Intl.DateTimeFormatOptions} */
const ofDay = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
const formats = {
  full: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", ...ofDay, fractionalSecondDigits: 3, timeZoneName: "short" }),
  exact: new Intl.DateTimeFormat(undefined, { ...ofDay, fractionalSecondDigits: 3 }),
  second: new Intl.DateTimeFormat(undefined, ofDay),
  day: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }),
};

/**
 * A time in the reader's zone, or how long a virtual clock has run.
 * @param {number} time
 * @param {keyof typeof formats} format
 */
export function timeText(time, format = "full") {
  if (!isVirtual(time)) return formats[format].format(time);
  return format === "full" || format === "exact" ? `${(time / 1000).toFixed(3)} s` : lengthText(time);
}

/** @param {number} millis */
export function lengthText(millis) {
  const seconds = Math.round(millis / 1000);
  if (millis < 1000) return `${Number(millis.toPrecision(3))} ms`;
  if (seconds < 60) return `${Number((millis / 1000).toPrecision(3))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}
