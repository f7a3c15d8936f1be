// Numbers and places as people read them.

const grouped = new Intl.NumberFormat("en-US");

/** @param {number} count */
export const formatCount = (count) => grouped.format(count);

/** @param {number} change */
export const formatChange = (change) => (change > 0 ? "+" : "") + formatCount(change);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(part: number, whole: number) => string} */
export function formatShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * Rounded down, so that only all is 100%.
 * @param {Fraction} fraction
 */
export function formatCovered({ covered, total }) {
  return total ? `${(Math.floor((1000 * covered) / total) / 10).toFixed(1)}%` : "–";
}

/** @type {(value: number, step: number, units: string[]) => string} */
function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= step;
  return `${formatCount(Number(value.toPrecision(3)))} ${units[unit]}`;
}

/** @param {number} nanoseconds */
export const formatTime = (nanoseconds) => scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);

/** @param {number} bytes */
export const formatBytes = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);

/** @param {Place} place */
export function formatPlace({ source, variant, line }) {
  return source + (variant ? `#${variant}` : "") + (line ? `:${line}` : "");
}

/** @type {<Item>(items: Item[], value: (item: Item) => number) => number} */
export const largest = (items, value) =>
  items.reduce((most, item) => Math.max(most, value(item)), 0);

/** @type {<Item>(items: Item[], value: (item: Item) => number) => number} */
export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
