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
  /** @type {Set<number>} */
  folded = new Set();
  /** @type {Picture | undefined} */
  picture;
  /** @type {Frame | undefined} */
  frame;
  direction = "";
  compact = false;
  /** The fingerprint of the tree that is drawn. */
  loaded = "";
  tick = 0;

  #content = svg("g");
  #canvas = svg("svg", { class: "bough" }, this.#content);
  #headlines = html("ul", { class: "headlines" });
  #ports = button({ title: "Show or hide ports" }, () => this.#togglePorts().catch(tell), "Ports");
  camera = new Camera(this.#canvas, this.#content);

  /**
   * @param {Run} run
   * @param {{select(pane: Pane, place: number): void, visit(pane: Pane, place: number): void, redrawn(): void}} on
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

  async #turn() {
    this.direction = this.picture?.growsRight ? "down" : "right";
    this.camera.open(await this.#draw());
  }

  async #togglePorts() {
    this.compact = !this.compact;
    this.camera.open(await this.#draw());
  }

  /** Fetches the tree. Folds and the camera stay if it has the shape that it had. */
  async #load() {
    /** @type {Place[]} */
    const places = await ask("tree", { run: this.run.name, tick: this.tick });
    const sameShape = places.length === this.places.length && places.every((place, i) => place.end === this.places[i].end);
    this.places = places;
    if (!sameShape) this.folded = deepParents(places);
    let picture = await this.#draw();
    if (!this.loaded && !this.camera.fitsLegibly(picture)) {
      this.compact = true;
      picture = await this.#draw();
    }
    if (!sameShape || !this.camera.moved) this.camera.open(picture);
  }

  async #draw() {
    const picture = await Picture.load(this.run.name, this.tick, this);
    for (const place of picture.nodes.keys()) {
      const beneath = (this.places[place]?.end ?? 0) - place - 1;
      if (beneath > 0) picture.addHandle(place, this.folded.has(place) ? beneath : 0);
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
    if (!this.folded.delete(place)) this.folded.add(place);
    this.direction = this.picture?.growsRight ? "right" : "down";
    const after = (await this.#draw()).box(place) ?? before;
    this.camera.pan((before.x - after.x) * this.camera.scale, (before.y - after.y) * this.camera.scale);
  }

  /**
   * Unfolds what hides a node, and brings it into view.
   * @param {number} place
   */
  async reveal(place) {
    const folds = this.folded.size;
    for (let at = this.places[place].parent; at >= 0; at = this.places[at].parent) this.folded.delete(at);
    if (this.folded.size < folds) await this.#draw();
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
