// What changed between two recordings, and one function's two sides.
import { report, shorten, shortPlace } from "./data.js";
import { h } from "./dom.js";
import { counted, formatChange, formatCount, largest } from "./format.js";
import { listing } from "./listing.js";
import { loadSource } from "./source.js";
import { table } from "./table.js";
import {
  bar,
  card,
  functionColumn,
  numberColumn,
  opcodeColumn,
  placeColumn,
  sideBySide,
  tile,
  tiles,
} from "./widgets.js";

/** @param {Change} row */
const verdict = ({ change }) => (change > 0 ? "worse" : change < 0 ? "better" : "");

/** @param {Change} row */
function formatGrowth(row) {
  if (row.percent === undefined) return "new";
  if (row.new === 0 && row.old > 0) return "gone";
  return `${row.percent > 0 ? "+" : ""}${row.percent.toFixed(2)}%`;
}

/** @type {(rows: Change[]) => import("./table.js").Column<Change>[]} */
function changeColumns(rows) {
  const most = largest(rows, (row) => Math.abs(row.change));
  return [
    numberColumn("Old", (row) => row.old, formatCount, "minor"),
    numberColumn("New", (row) => row.new, formatCount, "minor"),
    { ...numberColumn("Percent", (row) => row.percent ?? Infinity), cell: formatGrowth },
    {
      title: "Change",
      kind: "number share",
      value: (row) => row.change,
      cell: (row) => {
        const size = bar(Math.abs(row.change) / most);
        return h("span", `gauge ${verdict(row)}`, h("span", {}, formatChange(row.change)), size);
      },
    },
  ];
}

/** @param {Change} total */
const changeTiles = (total) => [
  tile("Change", formatGrowth(total), `${formatChange(total.change)} instructions`, verdict(total)),
  tile("Old", formatCount(total.old), "instructions"),
  tile("New", formatCount(total.new), "instructions"),
];

/** @param {Diff} diff */
export function changesView(diff) {
  const rows = diff.functions.map((row, number) => ({ ...row, number }));
  /** @type {import("./table.js").Column<(typeof rows)[0]>[]} */
  const columns = [
    {
      ...functionColumn,
      cell: (row) => h("a", { href: `#changes/${row.number}` }, shorten(row.name)),
    },
    placeColumn,
    ...changeColumns(rows),
  ];
  /** @type {(title: string, kind: string) => HTMLElement} */
  function group(title, kind) {
    const own = rows.filter((row) => verdict(row) === kind);
    const list = table(own, columns, { search: own.length ? "Search functions" : "", first: 20 });
    return card(title, counted(own.length, "function"), list);
  }
  const opcodes = [...diff.opcodes].sort((a, b) => b.change - a.change);
  return [
    tiles(...changeTiles(diff.instructions)),
    group("Regressions", "worse"),
    group("Improvements", "better"),
    card("Opcodes", false, table(opcodes, [opcodeColumn, ...changeColumns(opcodes)])),
  ];
}

/** @param {Side} side */
function loadSide({ file, line, last_line }) {
  const source = loadSource(file);
  const lines = source.lines.filter(
    ({ number }) => !line || (number >= line && number <= last_line),
  );
  return { source, lines, place: shortPlace({ ...report.files[file], line }) };
}

/** @type {(diff: Diff, number: number) => HTMLElement[]} */
export function sidesView(diff, number) {
  const row = diff.functions[number];
  const sides = [diff.sides[number].old, diff.sides[number].new].map((at) => at && loadSide(at));
  const everyLine = sides.flatMap((side) => side?.lines ?? []);
  const hottest = largest(everyLine, (line) => line.heat);
  const cards = sides.map((side, at) => {
    const title = at ? "New" : "Old";
    if (!side) return card(title, false, h("p", "empty", "It did not run."));
    const note = `${side.place}, ${counted(at ? row.new_calls : row.old_calls, "call")}`;
    return card(title, note, listing(side.source, side.lines, hottest).element);
  });
  return [h("h2", "code", shorten(row.name)), tiles(...changeTiles(row)), sideBySide(...cards)];
}
