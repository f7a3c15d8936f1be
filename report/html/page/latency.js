// Latency histograms, all on one logarithmic axis.
import { shorten } from "./data.js";
import { button, h } from "./dom.js";
import { counted, formatTime, largest } from "./format.js";
import { table } from "./table.js";
import { card, numberColumn } from "./widgets.js";

/** @typedef {Latency & { bars: number[] }} LatencyRow */
/** @typedef {{ least: number, most: number }} Decades */

/** @param {number} nanoseconds */
const decadeOf = (nanoseconds) => Math.log10(Math.max(1, nanoseconds));

/** @type {(row: LatencyRow, axis: Decades) => HTMLElement} */
function histogram({ bars }, axis) {
  const each = [];
  for (let at = 0; at < bars.length; at += 3) each.push(bars.slice(at, at + 3));
  const tallest = largest(each, (numbers) => numbers[2]);
  /** @param {number} time */
  const position = (time) => (decadeOf(time) - axis.least) / (axis.most - axis.least);
  const columns = each.map(([least, most, count]) =>
    h("span", {
      title: `${formatTime(least)} to ${formatTime(most)}: ${counted(count, "span")}`,
      "--left": position(least),
      "--width": position(most) - position(least),
      "--size": count / tallest,
    }),
  );
  return h("div", "histogram", columns);
}

/** @type {(row: LatencyRow, axis: Decades) => HTMLElement} */
function labelledHistogram(row, axis) {
  const length = axis.most - axis.least;
  const ticks = Array.from({ length }, (_, at) =>
    h("span", { "--left": at / length }, formatTime(10 ** (axis.least + at))),
  );
  const name = h("b", "code", shorten(row.name));
  return h("div", {}, name, histogram(row, axis), h("div", "axis", ticks));
}

/** @param {Timeline} timeline */
export function latencyCard({ names, histograms }) {
  const rows = names.map((row, at) => ({ ...row, ...histograms[at] }));
  const most = Math.floor(largest(rows, (row) => decadeOf(row.max))) + 1;
  const least = Math.floor(
    rows.reduce((low, row) => Math.min(low, decadeOf(row.bars[0] ?? 0)), most - 1),
  );
  const axis = { least, most };
  const opening = rows.find((row) => row.count > 1) ?? rows[0];
  const chart = h("div", "chart", opening && labelledHistogram(opening, axis));
  /** @param {LatencyRow} row */
  function chooser(row) {
    const element = button(shorten(row.name), () => {
      chart.replaceChildren(labelledHistogram(row, axis));
      chart.scrollIntoView({ block: "nearest" });
    });
    element.className = "link";
    return h("span", {}, element, row.place && h("span", "faint", ` ${shorten(row.place)}`));
  }
  /** @type {import("./table.js").Column<LatencyRow>[]} */
  const columns = [
    {
      title: "Name",
      kind: "code name",
      value: (row) => `${row.name} ${row.place ?? ""}`,
      cell: chooser,
    },
    numberColumn("Count", (row) => row.count),
    numberColumn("p50", (row) => row.p50, formatTime),
    numberColumn("p99", (row) => row.p99, formatTime),
    numberColumn("Max", (row) => row.max, formatTime, "minor"),
    numberColumn("Total", (row) => row.total, formatTime, "minor"),
    {
      title: "Histogram",
      kind: "number share minor",
      value: (row) => row.p50,
      cell: (row) => histogram(row, axis),
    },
  ];
  const list = table(rows, columns, { search: "Search names", first: 15 });
  return card("Latency", "Of every finished span, kept or not", chart, list);
}
