// Timings of one script under several set-ups.
import { report } from "./data.js";
import { counted, formatTime, largest } from "./format.js";
import { table } from "./table.js";
import { bar, card, numberColumn } from "./widgets.js";

/** @param {Run} run */
function formatInterval({ ratio_low: low, ratio_high: high, within_noise }) {
  if (low === undefined || high === undefined) return "";
  const ends = [Math.floor(100 * low), Math.ceil(100 * high)].map((end) => (end / 100).toFixed(2));
  return ends.join("–") + (within_noise ? ", within the noise" : "");
}

/** @param {Run[]} runs */
export function overheadView(runs) {
  /** @param {Run} run */
  const time = (run) => 1e9 * run.median_seconds;
  /** @param {Run} run */
  const perEvent = (run) => (run.within_noise ? 0 : (run.ns_per_event ?? 0));
  const list = table(runs, [
    { title: "Run", value: (run) => run.name },
    numberColumn("Median", time, formatTime),
    numberColumn(
      "Ratio",
      (run) => run.ratio ?? 1,
      (ratio) => ratio.toFixed(2),
    ),
    { title: "Interval", kind: "faint", value: formatInterval },
    numberColumn("Per event", perEvent, (cost) => (cost ? formatTime(cost) : "")),
    {
      title: "Time",
      kind: "number share",
      value: time,
      cell: (run) => bar(time(run) / largest(runs, time)),
    },
  ]);
  const confidence = `${Math.floor(100 * (report.confidence ?? 0))}% confidence in each interval`;
  return [card("Overhead", `${counted(report.rounds ?? 0, "round")}, with ${confidence}`, list)];
}
