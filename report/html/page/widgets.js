// The small pieces that the views share.
import { addressOf, shorten, shortPlace } from "./data.js";
import { h } from "./dom.js";
import { formatCount, formatPlace, formatShare, largest } from "./format.js";

/** @typedef {import("./dom.js").Child} Content */

/** @type {(title: string, note: Content, ...content: Content[]) => HTMLElement} */
export function card(title, note, ...content) {
  const heading = h("div", "heading", h("h2", {}, title), note && h("span", "faint", note));
  return h("section", { class: "card", "aria-label": title }, heading, content);
}

/** @type {(label: string, value: string, note?: Content, kind?: string) => HTMLElement} */
export function tile(label, value, note, kind = "") {
  return h("div", `tile ${kind}`, h("dt", {}, label), h("dd", {}, value), h("dd", "faint", note));
}

/** @param {Content[]} content */
export const tiles = (...content) => h("dl", "tiles", content);

/** @param {Content[]} content */
export const sideBySide = (...content) => h("div", "columns", content);

/** @type {(fraction: number, kind?: string) => HTMLElement} */
export const bar = (fraction, kind = "") =>
  h("span", { class: `bar ${kind}`, "--size": fraction || 0 });

/** @type {(place: Place, text: Content) => HTMLElement} */
export const linkTo = (place, text) =>
  h("a", { href: addressOf(place), title: formatPlace(place) }, text);

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {(value: number) => string} format
 * @param {string} kind "minor" leaves it out of a narrow window
 * @returns {import("./table.js").Column<Row>}
 */
export function numberColumn(title, value, format = formatCount, kind = "") {
  return { title, value, kind: `number ${kind}`, cell: (row) => format(value(row)) };
}

/**
 * Each row's share of `whole`, with a bar that the largest row fills.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number} value
 * @param {number} whole
 * @returns {import("./table.js").Column<Row>}
 */
export function shareColumn(rows, value, whole, title = "Share") {
  const most = largest(rows, value);
  /** @param {Row} row */
  const cell = (row) =>
    h("span", "gauge", h("span", {}, formatShare(value(row), whole)), bar(value(row) / most));
  return { title, value, kind: "number share", cell };
}

/** @type {import("./table.js").Column<Place & { name: string }>} */
export const functionColumn = {
  title: "Function",
  kind: "code name",
  value: (row) => row.name,
  cell: (row) => linkTo(row, shorten(row.name)),
};

/** @type {import("./table.js").Column<Place>} */
export const placeColumn = {
  title: "Source",
  kind: "name faint minor",
  value: formatPlace,
  cell: shortPlace,
};

/** @type {import("./table.js").Column<{ name: string }>} */
export const opcodeColumn = { title: "Opcode", kind: "code", value: (row) => row.name };
