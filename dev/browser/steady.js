// Runs before the page's own scripts, and makes what the page does independent of the machine's pace.

window.steady = {
  /** How many requests are under way. The page draws as soon as it has their answers. */
  busy: 0,
  /** The longest random delay of a request, and of its answer, in milliseconds. */
  lag: 0,
  /** How late a command may reach the program, beyond what the page allows. */
  leeway: 3_600_000,
};

{
  const { fetch, setTimeout, clearTimeout } = window;
  const lag = () => steady.lag && new Promise((resolve) => setTimeout(resolve, steady.lag * Math.random() ** 2));

  window.fetch = async (address, options) => {
    steady.busy++;
    try {
      await lag();
      const response = await fetch(address, options);
      const text = await response.text();
      await lag();
      const answer = () => address === "clock.api" ? Number(text) + steady.leeway : JSON.parse(text);
      return { ok: response.ok, text: async () => text, json: async () => answer() };
    } finally {
      steady.busy--;
    }
  };

  // The page's long timers hide a message, take back a question or give up on the program. They wait for letTimePass.
  const long = 2000;
  let held = new Map();
  window.setTimeout = (act, delay) => {
    if (!held || !(delay >= long)) return setTimeout(act, delay);
    const timer = setTimeout(() => {});
    held.set(timer, [act, delay]);
    return timer;
  };
  window.clearTimeout = (timer) => held?.delete(timer) || clearTimeout(timer);
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    window.setTimeout(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delay);
    return controller.signal;
  };
  steady.letTimePass = () => {
    for (const [act, delay] of held.values()) setTimeout(act, delay);
    held = undefined;
  };
}
