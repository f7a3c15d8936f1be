// A timeline: its latencies, and its slowest spans, each of which unfolds to what it contains.
import { shorten } from "./data.js";
import { h, inPieces, unfolding } from "./dom.js";
import { counted, formatCount, formatTime } from "./format.js";
import { latencyCard } from "./latency.js";
import { bar, card, tile, tiles } from "./widgets.js";

/** @type {(tag: "div" | "summary", span: Span, whole: number) => HTMLElement} */
function spanRow(tag, span, whole) {
  const tags = (span.tags ?? []).map(({ key, value }) => h("span", "tag", `${key}=${value}`));
  const state = span.unfinished && h("span", "tag", "unfinished");
  return h(
    tag,
    { class: `span ${span.kind}`, "--depth": span.depth, "--left": span.after / whole || 0 },
    h("span", { class: "code", title: span.place }, shorten(span.name), tags, state),
    h("span", "number", formatTime(span.duration)),
    bar(span.duration / whole),
  );
}

/** @param {SpanTree} tree */
function waterfall({ spans, shorter, partial }) {
  const rows = spans.map((span) => spanRow("div", span, spans[0].duration));
  return h(
    "div",
    "tree",
    rows,
    shorter > 0 && h("p", "empty", `and ${counted(shorter, "shorter span")}`),
    partial === true && h("p", "empty", "Spans within it may be among the dropped events."),
  );
}

/** @param {Timeline} timeline */
export function spansView(timeline) {
  const { slowest, spans, unfinished, dropped } = timeline;
  const longest = slowest[0]?.spans[0];
  const list = h("div");
  /** @param {SpanTree} tree */
  const treeRow = (tree) =>
    unfolding(spanRow("summary", tree.spans[0], longest.duration), () => waterfall(tree));
  const more = inPieces(list, slowest, treeRow, 10);
  list.querySelector("details")?.setAttribute("open", "");
  return [
    tiles(
      longest && tile("Slowest", formatTime(longest.duration), shorten(longest.name)),
      tile(
        "Spans kept",
        formatCount(spans),
        unfinished > 0 && `${formatCount(unfinished)} unfinished`,
      ),
      tile("Events dropped", formatCount(dropped), dropped > 0 && "--capacity holds more"),
    ),
    latencyCard(timeline),
    card("Slowest spans", "The outermost, with the longest within each", list, more),
  ];
}
