// The server's drawing of a tree, and the marks that the page puts on it.

import { ask } from "./api.js";
import { badge, count, svg } from "./dom.js";

/** @import { Frame } from "./types.js" */

export class Picture {
  /**
   * @param {string} run
   * @param {number} tick
   * @param {{direction: string, folded: number[], compact: boolean}} look an empty direction is what suits the tree
   */
  static async load(run, tick, look) {
    const text = await ask("picture", { run, tick, ...look });
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return new Picture(document.adoptNode(root));
  }

  /** @param {Element} root */
  constructor(root) {
    this.width = Number(root.getAttribute("width"));
    this.height = Number(root.getAttribute("height"));
    this.element = /** @type {SVGGElement} */ (root.firstElementChild);
    this.growsRight = this.element.classList.contains("right");
    this.nodes = this.#byPlace(".node");
    this.edges = this.#byPlace(".edge");
  }

  /** @param {string} selector */
  #byPlace(selector) {
    const found = /** @type {NodeListOf<SVGGraphicsElement>} */ (this.element.querySelectorAll(selector));
    return new Map([...found].map((element) => [Number(element.dataset.place), element]));
  }

  /**
   * Where a node is in the picture, unless it is folded away.
   * @param {number} place
   */
  box(place) {
    const node = this.nodes.get(place);
    if (!node) return undefined;
    const [tree, at] = [this.element, node].map((element) => element.transform.baseVal[0].matrix);
    const card = /** @type {SVGRectElement} */ (node.querySelector(".card"));
    return { x: tree.e + at.e, y: tree.f + at.f, width: card.width.baseVal.value, height: card.height.baseVal.value };
  }

  /**
   * Gives a parent the handle that folds it.
   * @param {number} place
   * @param {number} hidden how many nodes are folded into it
   */
  addHandle(place, hidden) {
    const box = this.box(place);
    if (!box) return;
    const text = hidden ? `+${count(hidden)}` : "−";
    const width = Math.max(16, text.length * 6.5 + 8);
    const at = this.growsRight ? `${box.width + width / 2 - 4} ${box.height / 2}` : `${box.width / 2} ${box.height + 4}`;
    this.nodes.get(place)?.append(
      svg("g", { class: hidden ? "handle folded" : "handle", transform: `translate(${at})` },
        svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
        svg("text", { y: 3.5 }, text)));
  }

  /**
   * Colours and badges the nodes that a tick reached.
   * @param {Frame["marks"]} marks
   */
  paint(marks) {
    for (const old of this.element.querySelectorAll("[data-status]")) old.removeAttribute("data-status");
    for (const old of this.element.querySelectorAll(".mark")) old.remove();
    for (const { place, status, also = [] } of marks) {
      const [node, edge, box] = [this.nodes.get(place), this.edges.get(place), this.box(place)];
      if (!node || !box) continue;
      node.dataset.status = status;
      node.append(svg("g", { class: "mark" }, ...[status, ...also].map((each, i) => badge(each, box.width - 3 - 21 * i, 1, 18))));
      if (!edge) continue;
      edge.dataset.status = status;
      // Siblings' edges share a stretch, where the last one drawn wins.
      if (status !== "running") edge.parentNode?.append(edge);
    }
    for (const edge of this.element.querySelectorAll('.edge[data-status="running"]')) edge.parentNode?.append(edge);
  }

  /**
   * Puts a badge on nodes' left corners, in place of the earlier ones of that kind.
   * @param {string} kind
   * @param {[place: number, badge: string][]} flags
   */
  flag(kind, flags) {
    for (const old of this.element.querySelectorAll(`.${kind}`)) old.remove();
    for (const [place, name] of flags) this.nodes.get(place)?.append(svg("g", { class: kind }, badge(name, 2, 0, 17)));
  }

  /**
   * Draws a ring round one node, in place of the earlier ring of that kind.
   * @param {string} kind
   * @param {number} place negative for none
   */
  ring(kind, place) {
    this.element.querySelector(`.ring.${kind}`)?.remove();
    const card = this.nodes.get(place)?.querySelector("rect.card");
    if (!card) return;
    const [width, height, rx] = ["width", "height", "rx"].map((name) => Number(card.getAttribute(name)));
    card.before(svg("rect", { class: `ring ${kind}`, x: -5, y: -5, width: width + 10, height: height + 10, rx: rx + 5 }));
  }

  /**
   * Gives a class to these nodes alone.
   * @param {string} name
   * @param {number[]} places
   */
  highlight(name, places) {
    for (const old of this.element.querySelectorAll(`.${name}`)) old.classList.remove(name);
    for (const place of places) this.nodes.get(place)?.classList.add(name);
  }
}
