// The lists of sources, with their coverage or their counts, and the view of one.
import { fileOf, report, shortPlace } from "./data.js";
import { button, h, searchBox } from "./dom.js";
import { counted, formatCount, formatCovered, formatPlace, largest } from "./format.js";
import { listing } from "./listing.js";
import { coverageOf, loadSource } from "./source.js";
import { table } from "./table.js";
import { bar, card, linkTo, numberColumn, shareColumn, tile, tiles } from "./widgets.js";

/** @type {[keyof Totals, string][]} */
const MEASURES = [
  ["lines", "Lines"],
  ["branches", "Branches"],
  ["functions", "Functions"],
];

/** @type {import("./table.js").Column<Place>} */
const fileColumn = {
  title: "File",
  kind: "code name",
  value: formatPlace,
  cell: (file) => linkTo(file, shortPlace(file)),
};

/** @param {Fraction} fraction */
const coverageBar = ({ covered, total }) => total > 0 && bar(covered / total, "coverage");

/** @param {Totals} totals */
function coverageTiles(totals) {
  const each = MEASURES.map(([key, title]) => {
    const { covered, total } = totals[key];
    const amounts = `${formatCount(covered)} of ${formatCount(total)}`;
    const note = h("span", {}, amounts, coverageBar(totals[key]));
    return tile(`${title} covered`, formatCovered(totals[key]), note);
  });
  return tiles(...each);
}

/** @param {CoverageReport} coverage */
export function coverageView({ totals, files, left_out }) {
  /** @param {CoveredFile} file */
  const missed = (file) => file.totals.lines.total - file.totals.lines.covered;
  /** @type {import("./table.js").Column<CoveredFile>[]} */
  const columns = MEASURES.map(([key, title]) => ({
    title,
    kind: key === "lines" ? "number share" : "number share minor",
    value: ({ totals }) => (totals[key].total ? totals[key].covered / totals[key].total : 1),
    cell: ({ totals }) =>
      h("span", "gauge", h("span", {}, formatCovered(totals[key])), coverageBar(totals[key])),
  }));
  const rows = [...files].sort((a, b) => missed(b) - missed(a));
  const all = [fileColumn, numberColumn("Missed lines", missed), ...columns];
  const leftOut = left_out ? `; ${counted(left_out, "other source")} left out (see --include)` : "";
  const list = table(rows, all, { search: "Search files" });
  return [coverageTiles(totals), card("Files", `Most missed lines first${leftOut}`, list)];
}

export function filesView() {
  const rows = [...report.files].sort((a, b) => b.instructions - a.instructions);
  /** @param {FileEntry} file */
  const value = (file) => file.instructions;
  const columns = [fileColumn, numberColumn("Lines", (/** @type {FileEntry} */ f) => f.n_lines)];
  if (report.instructions)
    columns.push(
      numberColumn("Instructions", value),
      shareColumn(rows, value, report.instructions),
    );
  const list = table(rows, columns, { search: "Search files" });
  return [card("Files", counted(rows.length, "source"), list)];
}

/**
 * The controls that step through a source's hot, uncovered or matching lines.
 * @param {import("./source.js").Source} source
 * @param {ReturnType<typeof listing>["reveal"]} reveal
 */
function lineFinders({ lines }, reveal) {
  /** @param {import("./source.js").Line[]} stops */
  function stepper(stops) {
    let next = 0;
    return () => void (stops.length && reveal(stops[next++ % stops.length], "center"));
  }
  const hot = lines.filter((line) => line.heat > 0).sort((a, b) => b.heat - a.heat);
  const coded = lines.filter(coverageOf);
  const gaps = coded.filter(
    (line, at) => coverageOf(line) === "partial" || (line.hits === 0 && coded[at - 1]?.hits !== 0),
  );
  let nextMatch = stepper([]);
  const search = searchBox("Find in source", (query) => {
    nextMatch = stepper(lines.filter((line) => query && line.text.toLowerCase().includes(query)));
    nextMatch();
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && nextMatch());
  return [
    hot.length > 0 && button("Next hottest", stepper(hot)),
    gaps.length > 0 && button("Next uncovered", stepper(gaps)),
    search,
  ];
}

/** @type {(file: number, number: number) => import("./dom.js").Child[]} */
export function sourceView(file, number) {
  const source = loadSource(file);
  const hottest = largest(source.lines, (line) => line.heat);
  const { element, reveal } = listing(source, source.lines, hottest);
  const wanted = number > 0 && source.lines.find((line) => line.number === number);
  if (wanted) queueMicrotask(() => reveal(wanted, "center")?.focus());
  const covered = report.coverage?.files.find((place) => fileOf(place) === file);
  const title = h("h2", "code", formatPlace(report.files[file]));
  const toolbar = h("div", "toolbar sticks", title, lineFinders(source, reveal));
  const note = !source.hasText && h("p", "empty", "The recording has no text of this source.");
  return [covered && coverageTiles(covered.totals), h("section", "card", toolbar, note, element)];
}
