// The views of the counters: an overview, and functions, opcodes, operands and registers in full.
import { bigramMap, bigramRows } from "./bigrams.js";
import { report, shortPlace } from "./data.js";
import { h } from "./dom.js";
import { counted, formatCount, formatShare, largest, sum } from "./format.js";
import { colouredCode, tokenize } from "./highlight.js";
import { table } from "./table.js";
import {
  bar,
  card,
  functionColumn,
  linkTo,
  numberColumn,
  opcodeColumn,
  placeColumn,
  shareColumn,
  sideBySide,
  tile,
  tiles,
} from "./widgets.js";

const OVERVIEW_ROWS = 10;
const allInstructions = report.instructions ?? 0;
const allFunctions = report.functions ?? [];
const allOpcodes = Object.entries(report.insn ?? {}).map(([name, count]) => ({ name, count }));

/** @param {{ count: number }} row */
const countOf = (row) => row.count;

/** @param {{ instructions: number }} row */
const instructionsOf = (row) => row.instructions;

/** @type {(rows: { count: number }[], whole: number) => import("./table.js").Column<{ count: number }>[]} */
const histogramColumns = (rows, whole) => [
  numberColumn("Count", countOf),
  shareColumn(rows, countOf, whole),
];

/** @param {typeof allOpcodes} rows */
const opcodeTable = (rows) =>
  table(rows, [opcodeColumn, ...histogramColumns(rows, allInstructions)]);

/** @param {{ instructions: number }[]} rows */
const instructionColumns = (rows) => [
  numberColumn("Instructions", instructionsOf),
  shareColumn(rows, instructionsOf, allInstructions),
];

function hottestLines() {
  const rows = (report.lines ?? []).map((line, at) => ({
    ...line,
    text: report.excerpts?.[at].trim() ?? "",
  }));
  return table(rows, [
    {
      title: "Line",
      kind: "name",
      value: (row) => row.text,
      cell: (row) =>
        linkTo(row, row.text ? colouredCode(tokenize([row.text])[0]) : shortPlace(row)),
    },
    placeColumn,
    ...instructionColumns(rows),
  ]);
}

export function overview() {
  const top = allFunctions.slice(0, OVERVIEW_ROWS);
  const calls = sum(allFunctions, (row) => row.calls);
  const perCall =
    calls > 0 && `${formatCount(Math.round(allInstructions / calls))} instructions each`;
  const ran = report.files.filter(instructionsOf).length;
  const share = formatShare(sum(top, instructionsOf), allInstructions);
  const functions = table(top, [functionColumn, ...instructionColumns(top)]);
  const opcodes = opcodeTable(allOpcodes.slice(0, OVERVIEW_ROWS));
  return [
    tiles(
      tile("Instructions", formatCount(allInstructions), counted(allOpcodes.length, "opcode")),
      tile("Lua calls", formatCount(calls), perCall),
      tile("Functions run", formatCount(allFunctions.length), `in ${counted(ran, "source")}`),
      tile("Hottest functions", share, `of instructions are in the top ${top.length}`),
    ),
    sideBySide(
      card("Hottest functions", h("a", { href: "#functions" }, "All functions"), functions),
      card("Commonest opcodes", h("a", { href: "#opcodes" }, "All opcodes"), opcodes),
    ),
    card("Hottest lines", false, hottestLines()),
  ];
}

export function functionsView() {
  /** @param {FunctionRow} row */
  const perCall = (row) => (row.calls ? Math.round(row.instructions / row.calls) : 0);
  const columns = [
    functionColumn,
    placeColumn,
    numberColumn("Calls", (/** @type {FunctionRow} */ row) => row.calls),
    numberColumn("Per call", perCall, formatCount, "minor"),
    ...instructionColumns(allFunctions),
  ];
  const list = table(allFunctions, columns, { search: "Search functions" });
  return [card("Functions", "Their own instructions, without those of what they call", list)];
}

export function opcodesView() {
  const pairs = bigramRows();
  const columns = [
    { ...opcodeColumn, title: "Pair" },
    ...histogramColumns(pairs, sum(pairs, countOf)),
  ];
  const list = table(pairs, columns, { search: "Search pairs", first: 15 });
  const map = bigramMap(allOpcodes.map((row) => row.name));
  return [
    sideBySide(
      card("Opcodes", counted(allInstructions, "instruction"), opcodeTable(allOpcodes)),
      h("div", "stack", card("Bigrams", "Row, then column", map), card("Pairs", false, list)),
    ),
  ];
}

export function operandsView() {
  const rows = Object.entries(report.operand ?? {}).flatMap(([name, fields]) =>
    Object.entries(fields).flatMap(([field, texts]) =>
      Object.entries(texts).map(([text, count]) => ({ name, field, text, count })),
    ),
  );
  rows.sort((a, b) => b.count - a.count);
  const list = table(
    rows,
    [
      opcodeColumn,
      { title: "Field", kind: "code faint", value: (row) => row.field },
      { title: "Operand", kind: "code name", value: (row) => row.text },
      ...histogramColumns(rows, sum(rows, countOf)),
    ],
    { search: "Search operands" },
  );
  return [card("Operands", "Registers, upvalues, constants and immediates", list)];
}

export function registersView() {
  const rows = Object.entries(report.register ?? {}).map(([index, { get = 0, set = 0 }]) => ({
    index: Number(index),
    get,
    set,
  }));
  const most = largest(rows, (row) => Math.max(row.get, row.set));
  const list = table(rows, [
    { title: "Register", kind: "code", value: (row) => row.index, cell: (row) => `R${row.index}` },
    numberColumn("Reads", (row) => row.get),
    numberColumn("Writes", (row) => row.set),
    {
      title: "Reads and writes",
      kind: "number wide",
      value: (row) => row.get + row.set,
      cell: (row) => h("span", "pair", bar(row.get / most), bar(row.set / most, "second")),
    },
  ]);
  const legend = h("span", {}, h("span", "key", "Reads"), h("span", "key second", "Writes"));
  return [card("Registers", legend, list)];
}
