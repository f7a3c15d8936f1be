// Building elements. All text enters the page here, as text nodes and never as markup.
import { formatCount } from "./format.js";

/** @typedef {Node | string | false | undefined} Child */

// Controls but the tab, and the characters that reorder or break a line unseen.
const INVISIBLE = /[^\P{Cc}\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** @param {string} text */
export function visible(text) {
  return text.replace(INVISIBLE, (character) => {
    const hex = character.charCodeAt(0).toString(16).toUpperCase();
    return character < "\x80" ? `\\x${hex.padStart(2, "0")}` : `\\u{${hex}}`;
  });
}

/**
 * Attributes whose names start with "--" are CSS variables, and false ones are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | false | undefined>} attributes or a class
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (value === false || value === undefined) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, visible(String(value)));
  }
  for (const child of children.flat())
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const element = h("button", { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} label
 * @param {(query: string) => void} search gets the query in lower case
 */
export function searchBox(label, search) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label });
  input.addEventListener("input", () => search(input.value.toLowerCase()));
  return input;
}

/**
 * Its content is built when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Node} content
 */
export function unfolding(summary, content) {
  const details = h("details", {}, summary);
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/**
 * Fills `parent` with the first items, and returns a button that adds more.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => Node} render
 * @param {number} first
 */
export function inPieces(parent, items, render, first = 100) {
  let shown = 0;
  const more = button("", () => add(500));
  /** @param {number} count */
  function add(count) {
    parent.append(...items.slice(shown, (shown += count)).map(render));
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${formatCount(items.length - shown)} left)`;
  }
  more.className = "more";
  parent.replaceChildren();
  add(first);
  return more;
}
