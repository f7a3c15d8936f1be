// Chooses the views that the data allows, and shows the one that the address names.
import { functionsView, opcodesView, operandsView, overview, registersView } from "./counts.js";
import { report } from "./data.js";
import { changesView, sidesView } from "./diff.js";
import { byId, h } from "./dom.js";
import { coverageView, filesView, sourceView } from "./files.js";
import { overheadView } from "./overhead.js";
import { PROFILE_TITLES, profileView } from "./profile.js";
import { spansView } from "./spans.js";

/** @typedef {(numbers: number[]) => import("./dom.js").Child[]} Render */

/** The most useful comes first. */
function availableViews() {
  const { diff, coverage, timeline, runs, insn, files } = report;
  /** @type {{ id: string, title: string, render: Render }[]} */
  const views = [];
  /** @type {(id: string, title: string, render: Render) => void} */
  const add = (id, title, render) => void views.push({ id, title, render });
  if (diff)
    add("changes", "Changes", ([at]) => (diff.sides[at] ? sidesView(diff, at) : changesView(diff)));
  if (runs) add("overhead", "Overhead", () => overheadView(runs));
  for (const profile of report.profiles ?? [])
    add(profile.mode, PROFILE_TITLES[profile.mode], () => profileView(profile));
  if (timeline) add("spans", "Spans", () => spansView(timeline));
  if (coverage) add("coverage", "Coverage", () => coverageView(coverage));
  if (insn) add("overview", "Overview", overview);
  if (insn) add("functions", "Functions", functionsView);
  if (!diff && files.length > 0)
    add("source", "Source", ([file, line]) => (files[file] ? sourceView(file, line) : filesView()));
  if (insn) add("opcodes", "Opcodes", opcodesView);
  if (report.operand) add("operands", "Operands", operandsView);
  if (report.register) add("registers", "Registers", registersView);
  if (views.length === 0) add("empty", "Report", () => [h("p", "empty", "Nothing was measured.")]);
  return views;
}

const pageViews = availableViews();

function showAddressedView() {
  const [id, ...numbers] = location.hash.slice(1).split("/");
  const current = pageViews.find((view) => view.id === id) ?? pageViews[0];
  const tabs = pageViews.map((view) =>
    h("a", { href: `#${view.id}`, "aria-current": view === current && "page" }, view.title),
  );
  byId("tabs").replaceChildren(...tabs);
  const gaps = report.gaps.map(({ subject, reason }) =>
    h("p", "gap", `${subject} is incomplete: ${reason}.`),
  );
  byId("view").replaceChildren(h("div", "stack", gaps, current.render(numbers.map(Number))));
  document.title = `${current.title} · Moonscope`;
  scrollTo(0, 0);
}

/** @param {KeyboardEvent} event */
function followShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (isTyping || event.ctrlKey || event.altKey || event.metaKey) return;
  const view = pageViews[Number(event.key) - 1];
  if (view) location.hash = view.id;
  else if (event.key === "/") byId("view").querySelector("input")?.focus();
  else return;
  event.preventDefault();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

addEventListener("hashchange", () => {
  byId("view").focus({ preventScroll: true });
  showAddressedView();
});
addEventListener("keydown", followShortcut);
byId("theme").addEventListener("click", switchTheme);
if (report.lua) byId("release").textContent = `Lua ${report.lua}`;
showAddressedView();
