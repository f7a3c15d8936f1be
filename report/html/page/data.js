// The data that follows the page's script, and the addresses of what is in it.
import { byId } from "./dom.js";
import { formatPlace } from "./format.js";

/** @param {string} id */
const readPart = (id) => JSON.parse(byId(id).textContent ?? "");

/** @type {Index} */
export const report = readPart("index");

/** @type {(file: number) => SourcePart} */
export const readSource = (file) => readPart(`file-${file}`);

/** @param {Place} place */
const fileKey = ({ source, variant }) => `${variant ?? 0} ${source}`;
const fileNumbers = new Map(report.files.map((file, number) => [fileKey(file), number]));

/** @param {Place} place */
export const fileOf = (place) => ("file" in place ? place.file : fileNumbers.get(fileKey(place)));

/**
 * Undefined if the page does not have the source.
 * @param {Place} place
 */
export function addressOf(place) {
  const file = fileOf(place);
  return file === undefined ? undefined : `#source/${file}/${place.line ?? 0}`;
}

// The folder that all absolute names share says nothing about any one of them.
const absolute = report.files.map((file) => file.source).filter((name) => name.startsWith("/"));
const sharedFolder = absolute.reduce(
  (folder, name) => {
    while (!name.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
    return folder;
  },
  absolute[0]?.replace(/[^/]*$/, "") ?? "",
);

/** @param {string} name which may start with a source's */
export function shorten(name) {
  const isLong = sharedFolder.length > 1 && name.startsWith(sharedFolder);
  return isLong ? `…/${name.slice(sharedFolder.length)}` : name;
}

/** @param {Place} place */
export const shortPlace = (place) => shorten(formatPlace(place));
