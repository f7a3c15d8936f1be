// Colouring Lua source.
import { h } from "./dom.js";

const KEYWORDS =
  "and|break|do|else|elseif|end|for|function|goto|if|in|local|not|or|repeat|return|then|until|while";
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--\[(?<a>=*)\[[^]*?(?:\]\k<a>\]|$)|--[^\n]*)`,
    String.raw`(?<string>\[(?<b>=*)\[[^]*?(?:\]\k<b>\]|$)|(?<quote>["']))`,
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b)`,
    String.raw`(?<literal>\b(?:nil|true|false|\d[\w.]*)\b)`,
  ].join("|"),
  "g",
);
const KINDS = ["comment", "string", "keyword", "literal"];

// Minified code would take an element for every few characters.
const MOST_TOKENS_IN_A_LINE = 400;

/** @typedef {{ text: string, kind?: string }} Token */

/** @type {(text: string, start: number) => number} */
function endOfQuoted(text, start) {
  let at = start + 1;
  while (at < text.length && text[at] !== text[start] && text[at] !== "\n")
    at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/**
 * @param {string[]} lines
 * @returns {Token[][]} for each line
 */
export function tokenize(lines) {
  const text = lines.join("\n");
  /** @type {Token[][]} */
  const result = [[]];
  let done = 0;
  /** @type {(end: number, kind?: string) => void} */
  function take(end, kind) {
    for (const [index, piece] of text.slice(done, end).split("\n").entries()) {
      if (index > 0) result.push([]);
      if (piece) result[result.length - 1].push({ text: piece, kind });
    }
    done = end;
  }
  for (let match; (match = TOKEN.exec(text));) {
    const groups = match.groups ?? {};
    if (groups.quote) TOKEN.lastIndex = endOfQuoted(text, match.index);
    const kind = KINDS.find((name) => groups[name]);
    take(match.index);
    take(TOKEN.lastIndex, kind);
  }
  take(text.length);
  return result;
}

/** @param {Token[]} tokens */
export function colouredCode(tokens) {
  const coloured = tokens.slice(0, MOST_TOKENS_IN_A_LINE);
  const rest = tokens.slice(MOST_TOKENS_IN_A_LINE).map((token) => token.text);
  const spans = coloured.map(({ text, kind }) => (kind ? h("span", kind, text) : text));
  return h("code", {}, spans, rest.join(""));
}
