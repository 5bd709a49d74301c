// The playground's buttons. The server plays the ticks.

import { ask, dismissMessage, tell } from "./api.js";
import { find, findInput, html } from "./dom.js";
import { takeInputs } from "./inputs.js";
import { sync } from "./sync.js";
import { selection, view } from "./view.js";

// Commands wait their turn, so that fast clicks each play a tick.
let queue = Promise.resolve();
let waiting = 0;
/** The last tick of the run, after the last command. */
let reached = 0;

export const isPlaying = () => waiting > 0;

/**
 * Sends a command with the inputs as they are now. It plays on from the tick that is shown
 * now, or from those still on their way, wherever the user looks by the time it is sent.
 * @param {string} name
 * @param {object} more
 */
function play(name, more = {}) {
  dismissMessage(); // or the last command's refusal would seem to be this one's
  const shown = view.following && isPlaying() ? undefined : view.tick;
  const { request, putBack } = takeInputs();
  const { following } = view;
  reached = isPlaying() ? reached : view.tick;
  view.following = true;
  waiting++;
  queue = queue.then(async () => {
    try {
      reached = await ask(name, { ...request, ...more, tick: shown ?? reached });
    } catch (error) {
      view.following &&= following;
      putBack();
      tell(error);
    }
    await sync();
    waiting--;
  });
}

/** Downloads the run of the selected node's tree, or else of the first. */
async function save() {
  const { run } = selection()?.pane ?? view.panes[0];
  /** @type {{name: string, text: string, note: string}} */
  const { name, text, note } = await ask("scenario", { run: run.name });
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (note) tell(note);
}

find("#play-tick").onclick = () => play("tick");
find("#play-many").onclick = () => play("tick", { count: Math.round(findInput("#count").valueAsNumber) || 1 });
find("#play-timer").onclick = () => play("tick", { toTimer: true });
find("#play-undo").onclick = () => play("undo");
find("#play-reset").onclick = () => play("reset");
find("#play-save").onclick = () => queue.then(save).catch(tell);
find("#playground").addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target instanceof HTMLInputElement) find(target.id === "count" ? "#play-many" : "#play-tick").click();
});
