// A table that sorts, searches, and grows in pieces.
import { button, h, inPieces, searchBox } from "./dom.js";
import { formatCount } from "./format.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value what it sorts by; text is also searched
 * @property {(row: Row) => import("./dom.js").Child} [cell] by default, the value
 * @property {string} [kind] its class; one with "number" sorts the largest first
 */

/** @type {<Row>(column: Column<Row>, row: Row) => HTMLElement} */
function tableCell(column, row) {
  const value = column.value(row);
  const plain = typeof value === "number" ? formatCount(value) : value;
  return h("td", { class: column.kind }, column.cell ? column.cell(row) : plain);
}

/** @type {<Row>(rows: Row[], column: Column<Row>, sign: number) => Row[]} */
function sortedBy(rows, column, sign) {
  return rows
    .map((row) => ({ row, key: column.value(row) }))
    .sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)))
    .map(({ row }) => row);
}

/**
 * Rows start in the order given.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {{ search?: string, first?: number }} options the search box's label; the rows at first
 */
export function table(rows, columns, { search, first } = {}) {
  const body = h("tbody");
  const foot = h("div");
  let query = "";

  /** @type {(row: Row) => boolean} */
  const matches = (row) =>
    columns.some(({ value }) => {
      const text = value(row);
      return typeof text === "string" && text.toLowerCase().includes(query);
    });
  /** @param {Row} row */
  const tableRow = (row) => h("tr", {}, ...columns.map((column) => tableCell(column, row)));

  function fill() {
    const found = query ? rows.filter(matches) : rows;
    const more = inPieces(body, found, tableRow, first);
    foot.replaceChildren(found.length ? more : h("p", "empty", query ? "No match." : "None."));
  }

  const headings = columns.map((column) => {
    const heading = h("th", { class: column.kind, scope: "col" });
    const sort = () => {
      const was = heading.ariaSort;
      const descends = was ? was === "ascending" : column.kind?.includes("number");
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descends ? "descending" : "ascending";
      rows = sortedBy(rows, column, descends ? -1 : 1);
      fill();
    };
    heading.append(button(column.title, sort));
    return heading;
  });

  /** @param {string} text */
  function find(text) {
    query = text;
    fill();
  }
  fill();
  const grid = h("table", {}, h("thead", {}, h("tr", {}, headings)), body);
  return h("div", "table", search && searchBox(search, find), h("div", "scrolls", grid), foot);
}
