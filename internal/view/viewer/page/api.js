// Calls to the server. Addresses are relative, so the page works under any prefix.

import { find } from "./dom.js";

/**
 * @param {string} name
 * @param {object} request
 * @param {number} patience in milliseconds
 * @returns {Promise<any>}
 */
export async function ask(name, request, patience = 120_000) {
  const response = await fetch(`${name}.api`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(patience),
  }).catch((cause) => {
    throw new Error("The program does not answer.", { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Wraps a task so that it is done again only for another key.
 * @template T
 * @returns {(key: unknown, task: () => Promise<T>) => Promise<T>}
 */
export function remember() {
  /** @type {{key: string, result: T} | undefined} */
  let last;
  return async (data, task) => {
    const key = JSON.stringify(data);
    if (last?.key !== key) last = { key, result: await task() };
    return last.result;
  };
}

/**
 * Wraps a task so that one call runs at a time, and all the calls made meanwhile
 * become one more. Scrubbing then never queues up stale requests.
 * @param {() => Promise<void>} task
 */
export function coalesce(task) {
  /** @type {Promise<void> | undefined} */
  let waiting;
  let latest = Promise.resolve();
  const start = () => {
    waiting = undefined;
    return task();
  };
  return () => (latest = waiting ??= latest.then(start, start));
}

let toastTimer = 0;

export function dismissMessage() {
  find("#toast").hidden = true;
}

/**
 * Shows a message for a few seconds.
 * @param {unknown} message
 */
export function tell(message) {
  const toast = find("#toast");
  toast.textContent = message instanceof Error ? message.message : String(message);
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismissMessage, 6000);
}
