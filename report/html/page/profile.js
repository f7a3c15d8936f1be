// A profile: its flame graph, and its functions.
import { report } from "./data.js";
import { button, h, searchBox } from "./dom.js";
import { FlameGraph } from "./flame.js";
import { counted, formatCount, formatTime } from "./format.js";
import { amountFormat, frameTree } from "./stacks.js";
import { table } from "./table.js";
import {
  card,
  functionColumn,
  numberColumn,
  placeColumn,
  shareColumn,
  tile,
  tiles,
} from "./widgets.js";

export const PROFILE_TITLES = { cpu: "CPU time", wall: "Wall time", alloc: "Allocation" };

/** @param {Weight} weight */
const amountOf = (weight) => weight.nanoseconds ?? weight.bytes ?? 0;

/** @param {Profile} profile */
function flameCard(profile) {
  const flame = new FlameGraph(frameTree(profile, false, ""), amountFormat(profile));
  const labels = [...new Set(profile.label_sets.flatMap((set) => set.labels))].sort();
  const options = ["All labels", ...labels].map((label) => h("option", {}, label));
  const select = h("select", { "aria-label": "Label" }, options);
  const invert = button("Leaves first", () => {
    invert.ariaPressed = String(invert.ariaPressed !== "true");
    rebuild();
  });
  function rebuild() {
    flame.show(frameTree(profile, invert.ariaPressed === "true", labels[select.selectedIndex - 1]));
  }
  invert.ariaPressed = "false";
  select.addEventListener("change", rebuild);
  const search = searchBox("Search frames", (query) => flame.search(query));
  const reset = button("Zoom out", () => flame.zoom(flame.root));
  const keys = ["Lua", "C", "Collector"].map((name) =>
    h("span", `key ${name.toLowerCase()}`, name),
  );
  const toolbar = h(
    "div",
    "toolbar",
    search,
    invert,
    reset,
    labels.length > 0 && select,
    flame.matched,
  );
  return card("Flame graph", h("span", {}, keys), toolbar, flame.readout, flame.graph);
}

/** @type {(figures: ProfileFigures, format: (amount: number) => string) => HTMLElement} */
function sampledFunctions(figures, format) {
  const rows = figures.functions.map((row) => ({ source: "", ...row }));
  /** @param {ProfileRow} row */
  const own = (row) => amountOf(row.self);
  /** @param {ProfileRow} row */
  const total = (row) => amountOf(row.total);
  const columns = [
    functionColumn,
    placeColumn,
    numberColumn("Total", total, format),
    numberColumn("Self", own, format),
    shareColumn(rows, own, amountOf(figures.total), "Self share"),
  ];
  const list = table(rows, columns, { search: "Search functions", first: 30 });
  return card("Functions", "Total includes what they call", list);
}

/** @param {Profile} profile */
export function profileView(profile) {
  const figures = report.profile?.[profile.mode];
  if (!figures) return [];
  const format = amountFormat(profile);
  /** @type {(title: string, weight: Weight, why: string) => HTMLElement | false} */
  const loss = (title, { samples }, why) =>
    samples > 0 && tile(title, counted(samples, "sample"), why);
  const caution = figures.too_few_samples && "too few for the shares to be trusted";
  return [
    tiles(
      tile(
        PROFILE_TITLES[profile.mode],
        format(amountOf(figures.total)),
        `in a run of ${formatTime(figures.duration)}`,
      ),
      tile("Samples", formatCount(figures.total.samples), caution),
      tile("Functions seen", formatCount(figures.functions.length)),
      loss("Dropped", figures.dropped, "the profile was full"),
      loss("Unplaced", figures.unplaced, "still inside a C function"),
      loss("Cut", figures.cut, "too deep to keep whole"),
    ),
    flameCard(profile),
    sampledFunctions(figures, format),
  ];
}
