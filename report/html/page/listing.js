// Source lines with their heat or coverage, each of which unfolds to its bytecode.
import { shorten } from "./data.js";
import { h, inPieces, unfolding } from "./dom.js";
import { formatCount, largest } from "./format.js";
import { colouredCode } from "./highlight.js";
import { coverageOf, isPartial } from "./source.js";

/** @typedef {import("./source.js").Line} Line */

const LINES_IN_A_PIECE = 200;

/** @param {Line} line */
function bytecodeOf(line) {
  const hasOneOwner = line.code.every(({ owner }) => owner === line.code[0].owner);
  /** @param {import("./source.js").Instruction} instruction */
  function instructionRow({ owner, pc, count, text }) {
    const [opcode] = text.split(" ", 1);
    const note = !hasOneOwner && h("span", "comment", `  in ${shorten(owner.name)}`);
    return h(
      "div",
      count ? "instruction" : "instruction idle",
      h("span", "amount", count ? formatCount(count) : "·"),
      h("span", { class: "ordinal", title: "Instruction number" }, `[${pc}]`),
      h("code", {}, h("b", {}, opcode), text.slice(opcode.length), note),
    );
  }
  /** @type {(branch: Branch, index: number) => HTMLElement} */
  function branchRow(branch, index) {
    const outcomes = `true ${formatCount(branch.when_true)}, false ${formatCount(branch.when_false)}`;
    return h("div", isPartial(branch) ? "test untaken" : "test", `Test ${index + 1}: ${outcomes}`);
  }
  const list = h("div");
  const more = inPieces(list, line.code, instructionRow);
  return h("div", "bytecode", line.branches.map(branchRow), list, more);
}

/** @param {Line} line */
function branchBadge({ branches }) {
  const partial = branches.filter(isPartial);
  const taken = branches.flatMap((test) => [test.when_true, test.when_false]).filter(Boolean);
  const text = `${taken.length} of ${2 * branches.length} branches`;
  return partial.length > 0 && h("span", "badge", text);
}

/** @type {(source: import("./source.js").Source, line: Line, hottest: number) => HTMLElement} */
function lineRow(source, line, hottest) {
  const coverage = coverageOf(line);
  const cells = [
    source.heatTitle && h("span", "amount heat", line.heat > 0 && source.formatHeat(line.heat)),
    source.hasHits && h("span", "amount hits", line.hits !== undefined && formatCount(line.hits)),
    h("span", "ordinal", line.number ? String(line.number) : "?"),
    h("span", "text", colouredCode(line.tokens), coverage === "partial" && branchBadge(line)),
  ];
  const attributes = {
    class: `line ${coverage}`,
    "data-line": line.number,
    // The root keeps lines apart that are far cooler than the hottest.
    "--heat": line.heat > 0 && Math.sqrt(line.heat / hottest).toFixed(3),
  };
  if (line.code.length === 0) return h("div", { ...attributes, tabindex: -1 }, cells);
  return unfolding(h("summary", attributes, cells), () => bytecodeOf(line));
}

/**
 * Each piece is built when it nears the window.
 * @param {import("./source.js").Source} source
 * @param {Line[]} lines
 * @param {number} hottest the heat that gets the strongest colour
 */
export function listing(source, lines, hottest) {
  /** @type {HTMLElement[]} */
  const pieces = [];
  /** @param {number} index */
  function build(index) {
    if (!pieces[index] || pieces[index].hasChildNodes()) return;
    const own = lines.slice(index * LINES_IN_A_PIECE, (index + 1) * LINES_IN_A_PIECE);
    pieces[index].append(...own.map((line) => lineRow(source, line, hottest)));
  }
  for (let start = 0; start < lines.length; start += LINES_IN_A_PIECE) {
    const count = Math.min(LINES_IN_A_PIECE, lines.length - start);
    pieces.push(h("div", { class: "piece", "--lines": count }));
  }
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries)
        if (isIntersecting) build(pieces.findIndex((piece) => piece === target));
    },
    { rootMargin: "100% 0px" },
  );
  for (const piece of pieces) observer.observe(piece);
  build(0);

  const head = h(
    "div",
    "line titles",
    source.heatTitle && h("span", "amount", source.heatTitle),
    source.hasHits && h("span", "amount", "Hits"),
    h("span", "ordinal", "Line"),
  );
  const widest = Math.max(
    source.heatTitle ? 10 : 4,
    formatCount(largest(lines, (line) => line.hits ?? 0)).length,
    source.formatHeat(hottest).length,
  );
  const digits = Math.max(4, String(lines.at(-1)?.number).length);
  const widths = { "--amount": `${widest}ch`, "--ordinal": `${digits}ch` };
  const element = h("div", { class: "listing", ...widths }, head, pieces);

  /** @type {(line: Line, block: ScrollLogicalPosition) => HTMLElement | null} */
  function reveal(line, block) {
    const index = Math.floor(lines.indexOf(line) / LINES_IN_A_PIECE);
    for (const near of [index - 1, index, index + 1]) build(near);
    /** @type {HTMLElement | null} */
    const row = element.querySelector(`[data-line="${line.number}"]`);
    element.querySelector(".current")?.classList.remove("current");
    row?.classList.add("current");
    row?.scrollIntoView({ block });
    return row;
  }
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const number = event.target instanceof HTMLElement && event.target.dataset.line;
    const next = step && number && lines[lines.findIndex((at) => at.number === +number) + step];
    if (!next) return;
    event.preventDefault();
    reveal(next, "nearest")?.focus();
  });
  return { element, reveal };
}
