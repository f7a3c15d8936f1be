// One source's data, put together by line.
import { readSource, report } from "./data.js";
import { formatCount } from "./format.js";
import { tokenize } from "./highlight.js";
import { amountFormat, selfByLine } from "./stacks.js";

/**
 * @typedef {{ owner: FunctionCode, pc: number, count: number, text: string }} Instruction
 * @typedef {object} Line
 * @property {number} number 0 in stripped code
 * @property {string} text
 * @property {import("./highlight.js").Token[]} tokens
 * @property {Instruction[]} code
 * @property {Branch[]} branches
 * @property {number} heat its instructions, or else its own time or bytes
 * @property {number} [hits] if it has coverage and could run
 * @typedef {ReturnType<typeof loadSource>} Source
 */

/** @param {Branch} branch */
export const isPartial = (branch) => branch.when_true === 0 || branch.when_false === 0;

/** @param {Line} line */
export function coverageOf(line) {
  if (line.hits === undefined) return "";
  if (line.hits === 0) return "missed";
  return line.branches.some(isPartial) ? "partial" : "covered";
}

/** @param {number} file */
export function loadSource(file) {
  const part = readSource(file);
  const tokens = tokenize(part.lines);
  /** @type {Map<number, Line>} */
  const lines = new Map();
  /** @param {number} number */
  function lineAt(number) {
    let line = lines.get(number);
    if (!line) {
      const text = part.lines[number - 1] ?? "";
      line = { number, text, tokens: tokens[number - 1] ?? [], code: [], branches: [], heat: 0 };
      lines.set(number, line);
    }
    return line;
  }
  part.lines.forEach((_, index) => lineAt(index + 1));

  const isCounted = report.insn !== undefined || report.diff !== undefined;
  for (const owner of part.functions) {
    for (let at = 0; at < owner.code.length; at += 3) {
      const line = lineAt(owner.code[at]);
      const count = owner.code[at + 1];
      line.code.push({ owner, pc: at / 3 + 1, count, text: part.texts[owner.code[at + 2]] });
      if (isCounted) line.heat += count;
    }
  }
  const profile = isCounted ? undefined : report.profiles?.[0];
  if (profile)
    for (const [number, amount] of selfByLine(profile, file)) lineAt(number).heat = amount;
  for (const [number, hits] of Object.entries(part.hits?.lines ?? {})) lineAt(+number).hits = hits;
  for (const branch of part.hits?.branches ?? []) lineAt(branch.line).branches.push(branch);

  return {
    lines: [...lines.values()].sort((a, b) => a.number - b.number),
    hasText: part.lines.length > 0,
    hasHits: part.hits !== undefined,
    heatTitle: isCounted ? "Instructions" : profile && "Self",
    formatHeat: profile ? amountFormat(profile) : formatCount,
  };
}
