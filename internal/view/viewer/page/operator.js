// Write, reload and cancel, for a live run whose program allows them.

import { ask } from "./api.js";
import { find, findInput, html } from "./dom.js";
import { livePatience, sync } from "./sync.js";
import { view } from "./view.js";

/** How long a button that asks "Really?" waits for its second click, in milliseconds. */
const secondThought = 4000;

const operated = () => view.state.runs.find((run) => run.controls);

/**
 * Has the program do something at once or not at all, and shows how that went until the next command.
 * @param {string} name
 * @param {object} request
 * @param {string} done
 */
async function command(name, request, done) {
  say("", ["Waiting for the run…"]);
  try {
    const now = await ask("clock", {}, livePatience);
    const { dropped = [] } = await ask(name, { run: operated()?.name, until: now + livePatience, ...request });
    say("done", [done, ...dropped]);
  } catch (error) {
    say("refused", (error instanceof Error ? error.message : String(error)).trim().split("\n"));
  }
  view.following = true;
  await sync();
}

/**
 * @param {string} outcome
 * @param {string[]} lines
 */
function say(outcome, lines) {
  find("#outcome").dataset.outcome = outcome;
  find("#outcome").replaceChildren(...lines.map((line) => html("li", {}, line)));
}

/**
 * Reads JSON, and takes anything else as text. It refuses a whole number that the page would round.
 * @param {string} text
 */
function valueOf(text) {
  let isExact = true;
  try {
    const value = JSON.parse(text, (_, each) => {
      if (typeof each === "number" && Math.abs(each) > Number.MAX_SAFE_INTEGER) isExact = false;
      return each;
    });
    return { value, isExact };
  } catch {
    return { value: text, isExact: true };
  }
}

function write() {
  const name = findInput("#entry-name").value.trim();
  const { value, isExact } = valueOf(findInput("#entry-value").value);
  if (isExact) command("write", { entries: { [name]: value } }, value === null ? `Unset ${name}.` : `Wrote ${name} = ${JSON.stringify(value)}.`);
  else say("refused", ["The page would round a number so large: put it in quotes, or write it from a script."]);
}

/**
 * Makes a button act only on a second click, which a double click is not.
 * @param {HTMLElement} button
 * @param {() => void} act
 */
function askTwice(button, act) {
  const label = button.textContent;
  let timer = 0;
  const relent = () => {
    clearTimeout(timer);
    button.textContent = label;
  };
  button.onclick = (event) => {
    if (event.detail > 1) return;
    if (button.textContent === label) {
      button.textContent = "Really?";
      timer = setTimeout(relent, secondThought);
    } else {
      relent();
      act();
    }
  };
}

find("#write-entry").onclick = write;
find("#entry-value").onkeydown = (event) => {
  if (event.key === "Enter") write();
};
find("#reload").onclick = () => command("reload", {}, "Reloaded. The run goes on where it was.");
askTwice(find("#start-over"), () => command("reload", { startOver: true }, "Reloaded. The tree starts from its beginning."));
askTwice(find("#cancel"), () => command("cancel", {}, "Cancelled."));

export function drawOperator() {
  const allowed = operated()?.controls ?? [];
  find("#operator").hidden = allowed.length === 0;
  find("#writing").hidden = !allowed.includes("write");
  find("#reload").hidden = find("#start-over").hidden = !allowed.includes("reload");
  find("#cancel").hidden = !allowed.includes("cancel");
}
