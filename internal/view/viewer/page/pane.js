// One run's tree on the stage: folding, selecting and the buttons over it.

import { ask, tell } from "./api.js";
import { Camera } from "./camera.js";
import { button, html, icon, redraw, svg } from "./dom.js";
import { Picture } from "./picture.js";

/** @import { Frame, Place, Reason, Run } from "./types.js" */

// A larger tree opens with its deep levels folded.
const mostShown = 1500;

export class Pane {
  /** @type {Place[]} */
  places = [];
  /** @type {Map<string, number>} by key */
  #placeOf = new Map();
  /** @type {Map<string, boolean>} whether each node that was ever shown is folded, by key */
  #folds = new Map();
  /** @type {Picture | undefined} */
  picture;
  /** @type {Frame | undefined} */
  frame;
  direction = "";
  compact = false;
  /** The fingerprint of the tree that is drawn. */
  loaded = "";
  tick = 0;
  /** The last time that a frame had. */
  time = 0;

  #content = svg("g");
  #canvas = svg("svg", { class: "bough" }, this.#content);
  #headlines = html("ul", { class: "headlines" });
  #ports = button({ title: "Show or hide ports" }, () => this.#togglePorts().catch(tell), "Ports");
  camera = new Camera(this.#canvas, this.#content);

  /**
   * @param {Run} run
   * @param {Pick<typeof import("./view.js"), "select" | "selection" | "visit"> & {redrawn(): void}} on
   */
  constructor(run, on) {
    this.run = run;
    this.on = on;
    this.element = html("section", { class: "pane" },
      this.#canvas,
      html("div", { class: "caption" }, html("h2", {}, run.name), this.#headlines),
      this.#tools());
    this.#canvas.addEventListener("click", (event) => this.#click(event));
    new ResizeObserver(() => this.picture && !this.camera.moved && this.camera.open(this.picture)).observe(this.element);
  }

  #tools() {
    return html("div", { class: "tools group" },
      button({ title: "Zoom out (−)", "aria-label": "Zoom out" }, () => this.camera.zoom(0.8), "−"),
      button({ title: "Zoom in (+)", "aria-label": "Zoom in" }, () => this.camera.zoom(1.25), "+"),
      button({ title: "Show the whole tree (0)" }, () => this.fit(), "Fit"),
      button({ title: "Grow downward or to the right" }, () => this.#turn().catch(tell), "Turn"),
      this.#ports);
  }

  fit() {
    if (this.picture) this.camera.fit(this.picture);
  }

  /** @param {string} key */
  placeOf(key) {
    return this.#placeOf.get(key) ?? -1;
  }

  /**
   * The nodes above one, from the root down.
   * @param {number} place
   */
  ancestors(place) {
    const found = [];
    for (let at = this.places[place].parent; at >= 0; at = this.places[at].parent) found.push(at);
    return found.reverse();
  }

  /**
   * Whether a node is another, or lies beneath it.
   * @param {number} outer
   * @param {number} place
   */
  contains(outer, place) {
    return outer <= place && place < this.places[outer].end;
  }

  async #turn() {
    this.direction = this.picture?.growsRight ? "down" : "right";
    await this.#rearrange();
  }

  async #togglePorts() {
    this.compact = !this.compact;
    await this.#rearrange();
  }

  /** Draws the tree another way, and keeps in view what the user was looking at. */
  async #rearrange() {
    const anchor = this.#anchor();
    await this.#draw();
    this.#returnTo(anchor);
    const selected = this.on.selection();
    const box = selected?.pane === this && this.picture?.box(this.shown(selected.place));
    if (box) this.camera.reveal(box);
  }

  /** The selected node, or else the one nearest the middle, with where it is. */
  #anchor() {
    const { picture, camera } = this;
    const selected = this.on.selection();
    if (!picture || !camera.moved) return undefined;
    const places = selected?.pane === this ? [this.shown(selected.place)] : [...picture.nodes.keys()];
    const boxes = places.flatMap((place) => {
      const box = picture.box(place);
      return box ? [{ key: this.places[place]?.key, ...box }] : [];
    });
    return boxes.sort((a, b) => camera.distance(a) - camera.distance(b)).at(0);
  }

  /**
   * Puts a node back where it was on the screen. Without one, it frames the picture anew.
   * @param {{key: string, x: number, y: number} | undefined} anchor
   */
  #returnTo(anchor) {
    const box = anchor && this.picture?.box(this.placeOf(anchor.key));
    if (box) this.camera.pan((anchor.x - box.x) * this.camera.scale, (anchor.y - box.y) * this.camera.scale);
    else if (this.picture) this.camera.open(this.picture);
  }

  /** Fetches the tree. The nodes that it had before keep their folds. */
  async #load() {
    /** @type {Place[]} */
    const places = await ask("tree", { run: this.run.name, tick: this.tick });
    const anchor = this.#anchor();
    const deep = deepParents(places);
    this.places = places;
    this.#placeOf = new Map(places.map(({ key }, place) => [key, place]));
    places.forEach(({ key }, place) => this.#folds.set(key, this.#folds.get(key) ?? deep.has(place)));
    const picture = await this.#draw();
    if (!this.loaded && !this.camera.fitsLegibly(picture)) {
      this.compact = true;
      await this.#draw();
    }
    this.#returnTo(anchor);
  }

  /** @param {number} place */
  #isFolded(place) {
    return this.#folds.get(this.places[place]?.key) ?? false;
  }

  async #draw() {
    const { direction, compact } = this;
    const folded = [...this.places.keys()].filter((place) => this.#isFolded(place));
    const picture = await Picture.load(this.run.name, this.tick, { direction, folded, compact });
    for (const place of picture.nodes.keys()) {
      const beneath = (this.places[place]?.end ?? 0) - place - 1;
      if (beneath > 0) picture.addHandle(place, this.#isFolded(place) ? beneath : 0);
    }
    picture.paint(this.frame?.marks ?? []);
    this.#content.replaceChildren(picture.element);
    this.picture = picture;
    this.#ports.ariaPressed = String(!this.compact);
    this.on.redrawn();
    return picture;
  }

  /**
   * @param {number} tick
   * @param {Frame} frame
   */
  async show(tick, frame) {
    this.tick = tick;
    this.frame = frame;
    this.time = frame.time ?? this.time;
    if (this.loaded !== frame.tree) await this.#load();
    this.loaded = frame.tree;
    this.picture?.paint(frame.marks);
    redraw(this.#headlines, [frame.dropped, frame.headlines.map(({ text, place }) => [text, place])], () => frame.dropped
      ? [html("li", {}, icon("warning"), "This tick was dropped.")]
      : frame.headlines.map((reason) => this.#headline(reason)));
  }

  /** @param {Reason} reason */
  #headline({ status, text, place }) {
    const words = place < 0 ? text : button({ class: "link", title: "Show the node" }, () => this.on.visit(this, place), text);
    return html("li", {}, icon(status), words);
  }

  /**
   * Folds or unfolds a parent, which stays where it is on the screen.
   * @param {number} place
   */
  async fold(place) {
    const before = this.picture?.box(place);
    if (!before || this.places[place].end === place + 1) return;
    const { key } = this.places[place];
    this.#folds.set(key, !this.#isFolded(place));
    this.direction = this.picture?.growsRight ? "right" : "down";
    await this.#draw();
    this.#returnTo({ key, ...before });
  }

  /**
   * Unfolds what hides a node, and brings it into view.
   * @param {number} place
   */
  async reveal(place) {
    const folded = this.ancestors(place).filter((at) => this.#isFolded(at));
    for (const at of folded) this.#folds.set(this.places[at].key, false);
    if (folded.length > 0) await this.#draw();
    const box = this.picture?.box(place);
    if (box) this.camera.reveal(box);
  }

  /**
   * The node itself, or the folded parent that stands for it.
   * @param {number} place
   */
  shown(place) {
    while (place > 0 && !this.picture?.nodes.has(place)) place = this.places[place]?.parent ?? -1;
    return place;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    if (this.camera.dragged) return;
    const target = /** @type {Element} */ (event.target);
    const place = Number(target.closest(".node")?.getAttribute("data-place") ?? -1);
    if (target.closest(".handle")) this.fold(place).catch(tell);
    else this.on.select(this, place);
  }
}

/**
 * The parents to fold so that few enough nodes show.
 * @param {Place[]} places
 */
function deepParents(places) {
  /** @type {number[]} */
  const depths = [];
  /** @type {number[]} */
  const perDepth = [];
  for (const { parent } of places) {
    const depth = parent < 0 ? 0 : depths[parent] + 1;
    depths.push(depth);
    perDepth[depth] = (perDepth[depth] ?? 0) + 1;
  }
  let shown = 0;
  const tooDeep = perDepth.findIndex((nodes) => (shown += nodes) > mostShown);
  if (tooDeep < 0) return new Set();
  return new Set([...places.keys()].filter((at) => depths[at] >= Math.max(1, tooDeep - 1) && places[at].end > at + 1));
}
