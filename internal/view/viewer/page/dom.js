// Every element is built here, and strings only ever become text nodes.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onclick
 * @param {...(Node | string)} children
 */
export function button(attributes, onclick, ...children) {
  return Object.assign(html("button", attributes, ...children), { onclick });
}

/** @param {string} selector */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} selector */
export function findInput(selector) {
  return /** @type {HTMLInputElement} */ (find(selector));
}

/**
 * A status's badge inside a picture, centred on a point.
 * @param {string} status
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function badge(status, x, y, size) {
  return svg("use", { href: `#icon-${status}`, class: `badge ${status}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

/**
 * A status's badge inside text.
 * @param {string} status
 */
export function icon(status) {
  return svg("svg", { class: "icon", viewBox: "0 0 18 18", role: "img", "aria-label": status }, badge(status, 9, 9, 18));
}

/**
 * A node's label, with the words that tell it from its namesakes.
 * @param {{label: string, aside: string}} node
 */
export const named = ({ label, aside }) => aside ? [label, " ", html("span", { class: "aside" }, aside)] : [label];

/**
 * @param {Element} control
 * @param {boolean} disabled
 */
export const setDisabled = (control, disabled) => control.toggleAttribute("disabled", disabled);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws an element's children only if their data changed, so that clicks and
 * text selections survive the ticks of a live program.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const children = document.createDocumentFragment();
  for (const child of draw()) children.append(child);
  element.replaceChildren(children);
}

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most
 */
export const clamp = (n, least, most) => Math.max(least, Math.min(n, most));
