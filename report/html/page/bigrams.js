// Which opcode follows which, as a list and as a heat map.
import { report } from "./data.js";
import { h } from "./dom.js";
import { formatCount, largest } from "./format.js";

const MAPPED_OPCODES = 24;

/** @type {(first: string, second: string) => string} */
const pairName = (first, second) => `${first} → ${second}`;

export function bigramRows() {
  return Object.entries(report.bigram ?? {})
    .flatMap(([first, seconds]) =>
      Object.entries(seconds).map(([second, count]) => ({ name: pairName(first, second), count })),
    )
    .sort((a, b) => b.count - a.count);
}

/** @param {string[]} opcodes the commonest first */
export function bigramMap(opcodes) {
  const shown = opcodes.slice(0, MAPPED_OPCODES);
  const counts = new Map(bigramRows().map((row) => [row.name, row.count]));
  const most = largest([...counts.values()], Number);
  const caption = `The ${shown.length} commonest opcodes. Point at a cell for its count.`;
  const readout = h("p", "readout faint", caption);
  /** @type {(first: string, second: string) => HTMLElement} */
  function mapCell(first, second) {
    const count = counts.get(pairName(first, second)) ?? 0;
    const title = `${pairName(first, second)}: ${formatCount(count)}`;
    const cell = h("span", {
      class: "cell",
      title,
      "--heat": count > 0 && Math.sqrt(count / most),
    });
    cell.addEventListener("pointerenter", () => (readout.textContent = cell.title));
    return cell;
  }
  const label = "Heat map of opcode pairs. The table of pairs has the same figures.";
  const grid = h(
    "div",
    { class: "heatmap", role: "img", "aria-label": label, "--columns": shown.length },
    h("span"),
    shown.map((name) => h("span", "across", name)),
    shown.flatMap((first) => [h("span", "down", first), ...shown.map((to) => mapCell(first, to))]),
  );
  return h("div", {}, h("div", "scrolls", grid), readout);
}
