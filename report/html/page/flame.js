// A flame graph, with its root at the top, that zooms, searches and follows the arrow keys.
import { shorten, shortPlace } from "./data.js";
import { h } from "./dom.js";
import { formatShare, sum } from "./format.js";
import { linkTo } from "./widgets.js";

/** @typedef {import("./stacks.js").Frame} Frame */

// Of the graph's width. Narrower frames appear on zooming in.
const NARROWEST_FRAME = 0.002;

/** @param {Frame} frame */
const childrenOf = (frame) => [...frame.children.values()].sort((a, b) => b.total - a.total);

/** @param {Frame} frame */
const frameName = (frame) => shorten(frame.owner?.name ?? "all");

/** @type {(frame: Frame, query: string) => boolean} */
const frameMatches = ({ owner }, query) =>
  !!owner && `${owner.name} ${owner.source}`.toLowerCase().includes(query);

/** @type {(frame: Frame, query: string) => number} */
function matchedAmount(frame, query) {
  if (frameMatches(frame, query)) return frame.total;
  return sum([...frame.children.values()], (child) => matchedAmount(child, query));
}

/**
 * Functions of one source share a colour.
 * @param {string} source
 */
function hueOf(source) {
  return (
    5 + ([...source].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 997, 0) % 48)
  );
}

/**
 * Where each visible frame goes: the callers of `zoomed` at full width, and then all within it.
 * @param {Frame} zoomed
 */
function layOut(zoomed) {
  const callers = [];
  for (let frame = zoomed.parent; frame; frame = frame.parent) callers.unshift(frame);
  const boxes = callers.map((frame, depth) => ({ frame, depth, left: 0, width: 1 }));
  /** @type {(frame: Frame, depth: number, left: number) => void} */
  function put(frame, depth, left) {
    const width = frame === zoomed ? 1 : frame.total / zoomed.total;
    if (!(width >= NARROWEST_FRAME)) return;
    boxes.push({ frame, depth, left, width });
    for (const child of childrenOf(frame)) {
      put(child, depth + 1, left);
      left += child.total / zoomed.total;
    }
  }
  put(zoomed, callers.length, 0);
  return boxes;
}

export class FlameGraph {
  graph = h("div", { class: "flame", role: "group", "aria-label": "Flame graph" });
  readout = h("p", "readout");
  matched = h("output", "faint");
  query = "";
  /** @type {ReturnType<typeof layOut>} */
  boxes = [];
  /** @type {Map<Frame, HTMLElement>} */
  elements = new Map();

  /**
   * @param {Frame} root
   * @param {(amount: number) => string} format
   */
  constructor(root, format) {
    this.root = this.zoomed = root;
    this.format = format;
    this.graph.addEventListener("pointerleave", () => this.describe(this.zoomed));
    this.show(root);
  }

  /** @param {Frame} root */
  show(root) {
    this.root = this.zoomed = root;
    this.draw();
  }

  /** @param {string} query */
  search(query) {
    this.query = query;
    this.draw();
  }

  /** @param {Frame} frame */
  zoom(frame) {
    this.zoomed = frame;
    this.draw();
    this.elements.get(frame)?.focus();
  }

  draw() {
    const { root, query } = this;
    this.boxes = layOut(this.zoomed);
    this.elements = new Map(this.boxes.map((box) => [box.frame, this.frameButton(box)]));
    const rows = this.boxes.reduce((most, box) => Math.max(most, box.depth + 1), 0);
    this.graph.style.setProperty("--rows", String(rows));
    this.graph.replaceChildren(...this.elements.values());
    this.matched.value = query && `${formatShare(matchedAmount(root, query), root.total)} matched`;
    this.describe(this.zoomed);
  }

  /** @param {Frame} frame */
  describe(frame) {
    const { owner, total } = frame;
    const amount = `${this.format(total)}, ${formatShare(total, this.root.total)}`;
    const place = owner?.source && linkTo(owner, shortPlace(owner));
    const name = h("b", "code", frameName(frame));
    this.readout.replaceChildren(name, h("span", {}, amount), h("span", {}, place));
  }

  /** @param {ReturnType<typeof layOut>[0]} box */
  frameButton(box) {
    const { frame, depth, left, width } = box;
    const found = this.query && (frameMatches(frame, this.query) ? "match" : "dim");
    const attributes = {
      class: `frame ${frame.owner?.kind ?? "root"} ${found}`,
      tabindex: frame === this.zoomed ? 0 : -1,
      title: `${frameName(frame)}: ${this.format(frame.total)}`,
      "--left": left,
      "--width": width,
      "--depth": depth,
      "--hue": hueOf(frame.owner?.source ?? ""),
    };
    const element = h("button", attributes, width > 0.02 && frameName(frame));
    element.addEventListener("click", () => this.zoom(frame));
    element.addEventListener("keydown", (event) => this.move(box, event));
    for (const type of ["pointerenter", "focus"])
      element.addEventListener(type, () => this.describe(frame));
    return element;
  }

  /** @type {(box: ReturnType<typeof layOut>[0], event: KeyboardEvent) => void} */
  move(box, event) {
    if (event.key === "Escape") return this.zoom(this.root);
    const row = this.boxes.filter(({ depth }) => depth === box.depth);
    const neighbours = {
      ArrowUp: this.boxes.find(({ frame }) => frame === box.frame.parent),
      ArrowDown: this.boxes.find(({ frame }) => frame.parent === box.frame),
      ArrowLeft: row[row.indexOf(box) - 1],
      ArrowRight: row[row.indexOf(box) + 1],
    };
    if (!(event.key in neighbours)) return;
    event.preventDefault();
    const next = neighbours[/** @type {keyof neighbours} */ (event.key)];
    if (next) this.elements.get(next.frame)?.focus();
  }
}
