// Pans and zooms a picture.

import { clamp } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

// Below this scale labels are under 11 pixels high.
const legible = 0.85;
// A picture that fits at this scale is shown whole, which is worth a pixel of its labels.
const nearlyLegible = 0.75;
// The room that the headlines take at the top, and the buttons at the bottom.
const above = 44;
const below = 28;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has moved it since it last framed the picture. */
  moved = false;
  /** Whether the last press was a drag, and so no click. */
  dragged = false;

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} content
   */
  constructor(frame, content) {
    this.frame = frame;
    this.content = content;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /**
   * Shows a whole picture.
   * @param {{width: number, height: number}} size
   */
  fit(size) {
    this.#frame(size, this.#fitting(size));
  }

  /**
   * Shows a whole picture if it can be read that way, and else its beginning.
   * @param {{width: number, height: number}} size
   */
  open(size) {
    const fitting = this.#fitting(size);
    this.#frame(size, fitting >= nearlyLegible ? fitting : legible);
    this.moved = false;
  }

  /** @param {{width: number, height: number}} size */
  fitsLegibly(size) {
    return this.#fitting(size) >= legible;
  }

  /** @param {{width: number, height: number}} size */
  #fitting(size) {
    return clamp(Math.min(this.frame.clientWidth / size.width, (this.frame.clientHeight - above - below) / size.height), 0.005, 1.15);
  }

  /**
   * @param {{width: number, height: number}} size
   * @param {number} scale
   */
  #frame(size, scale) {
    this.scale = scale;
    this.x = Math.max(0, (this.frame.clientWidth - size.width * scale) / 2);
    this.y = above + Math.max(0, (this.frame.clientHeight - above - below - size.height * scale) / 2);
    this.pan(0, 0);
  }

  /**
   * Brings a part of the picture into view, large enough to read.
   * @param {Box} box
   */
  reveal(box) {
    const { clientWidth, clientHeight } = this.frame;
    const left = this.x + box.x * this.scale;
    const top = this.y + box.y * this.scale;
    const inView = left >= 0 && top >= above && left + box.width * this.scale <= clientWidth && top + box.height * this.scale <= clientHeight;
    if (inView && this.scale >= legible) return;
    this.scale = Math.max(this.scale, 0.9);
    this.x = clientWidth / 2 - (box.x + box.width / 2) * this.scale;
    this.y = clientHeight / 2 - (box.y + box.height / 2) * this.scale;
    this.pan(0, 0);
  }

  /**
   * How far a part of the picture is from the middle of the frame.
   * @param {Box} box
   */
  distance(box) {
    return Math.hypot(this.x + box.x * this.scale - this.frame.clientWidth / 2, this.y + box.y * this.scale - this.frame.clientHeight / 2);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.moved = true;
    this.content.setAttribute("transform", `translate(${Math.round(this.x)} ${Math.round(this.y)}) scale(${this.scale})`);
  }

  /**
   * Zooms about a point of the frame.
   * @param {number} factor
   */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const by = clamp(this.scale * factor, 0.005, 3) / this.scale;
    this.scale *= by;
    this.pan((x - this.x) * (1 - by), (y - this.y) * (1 - by));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A pinch on a trackpad arrives as a wheel with Ctrl held.
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX, -event.deltaY);
    const { left, top } = this.frame.getBoundingClientRect();
    this.zoom(Math.exp(-clamp(event.deltaY, -25, 25) / 100), event.clientX - left, event.clientY - top);
  }

  /** @param {PointerEvent} press */
  #drag(press) {
    if (press.button !== 0) return;
    let last = press;
    this.dragged = false;
    const released = new AbortController();
    const options = { signal: released.signal };
    addEventListener("pointermove", (move) => {
      this.dragged ||= Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) > 4;
      if (!this.dragged) return;
      this.pan(move.clientX - last.clientX, move.clientY - last.clientY);
      last = move;
    }, options);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => released.abort(), options);
  }
}
