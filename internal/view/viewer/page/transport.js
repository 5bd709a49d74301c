// The controls that move through time.

import { tell } from "./api.js";
import { count, find, findInput } from "./dom.js";
import { goTo, seek, view } from "./view.js";

const scrubber = findInput("#scrubber");
const number = findInput("#tick");

find("#first").onclick = () => goTo(view.first);
find("#previous").onclick = () => goTo(view.tick - 1);
find("#next").onclick = () => goTo(view.tick + 1);
find("#last").onclick = () => goTo(view.last);
find("#differs").onclick = () => goTo(view.state.differs);
find("#loop").onclick = () => goTo(view.state.loop);
find("#next-halt").onclick = () => seek("halt", false).catch(tell);
find("#next-failure").onclick = () => seek("failure", false).catch(tell);
scrubber.oninput = () => goTo(scrubber.valueAsNumber);
number.onchange = () => number.value && goTo(number.valueAsNumber);
number.addEventListener("keydown", (event) => {
  if (event.key === "Enter") number.blur();
});

export function drawTransport() {
  const { first, last, tick, following, wanted, state } = view;
  for (const input of [scrubber, number]) Object.assign(input, { min: first, max: last });
  scrubber.valueAsNumber = tick;
  if (document.activeElement !== number) number.valueAsNumber = tick;
  find("#total").textContent = `of ${count(last)}`;
  find("#kept").textContent = first > 1 ? `kept from ${count(first)}` : "";
  find("#last").ariaPressed = String(state.mode === "live" && following);

  const missing = wanted < first ? `Tick ${count(wanted)} is no longer kept` : `There is no tick ${count(wanted)}`;
  Object.assign(find("#missing"), { hidden: following || wanted === 0 || wanted === tick, textContent: missing });
  const dropped = state.runs.reduce((sum, run) => sum + run.dropped, 0);
  Object.assign(find("#dropped"), { hidden: dropped === 0, textContent: `${count(dropped)} dropped` });
  Object.assign(find("#differs"), { hidden: state.differs === 0, textContent: `They differ at tick ${count(state.differs)}` });
  const repeating = state.loop === last ? `Tick ${count(last)} repeats` : `Ticks ${count(state.loop)} to ${count(last)} repeat`;
  Object.assign(find("#loop"), { hidden: state.loop === 0, textContent: `${repeating} for ever` });
}
