// Keeps the instance, tick and node in the page's address, so that it can be reloaded or shared.

import { tell } from "./api.js";
import { begin, selection, view } from "./view.js";

let timer = 0;
let revealed = false;

/** @param {string} address */
export function readAddress(address) {
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  const tick = Number.parseInt(fields.get("tick") ?? "");
  view.choice = fields.get("instance") ?? "";
  if (Number.isNaN(tick)) begin();
  else Object.assign(view, { following: false, wanted: tick });
  view.chosen = { run: fields.get("tree") ?? "", key: fields.get("node") ?? "" };
  revealed = !view.chosen.key;
  clearTimeout(timer);
}

export function drawAddress() {
  const selected = selection();
  if (selected?.pane.loaded && !revealed) {
    revealed = true;
    selected.pane.reveal(selected.place).catch(tell);
  }

  const { choice, following, chosen, panes, state } = view;
  // A run that still grows is followed, unless the address names a tick.
  const lastTick = state.mode === "recording" ? view.tick : "";
  const tick = following ? lastTick : view.wanted || view.tick;
  const fields = { instance: choice, tick: String(tick), tree: panes.length > 1 ? chosen.run : "", node: chosen.key };
  const hash = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  clearTimeout(timer);
  // Browsers refuse an address that changes many times a second.
  if (hash !== location.hash.slice(1)) timer = setTimeout(() => history.replaceState(null, "", `#${hash}`), 60);
}
