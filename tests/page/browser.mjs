// Makes reports and opens them in Chromium. A console error or a request fails the test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(`${process.env.PAGE_TOOLS}/`)("playwright-core");
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
const folder = mkdtempSync(join(tmpdir(), "moonscope-page-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const scratch = (name) => join(folder, name);
export const grouped = (count) => count.toLocaleString("en-US");

export function moonscope(command, ...words) {
  execFileSync(`${process.env.MOONSCOPE_BIN}/moonscope`, [command, ...words], { stdio: "pipe" });
}

/** Runs `report` or `diff` to a page and to JSON, and opens the page. */
export async function open(t, command, ...words) {
  for (const name of ["x.html", "x.json"]) moonscope(command, "-o", scratch(name), ...words);
  const address = pathToFileURL(scratch("x.html")).href;
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return { page, json: JSON.parse(readFileSync(scratch("x.json"), "utf8")) };
}

export function measure(t, command, ...words) {
  moonscope(command, "--save", scratch("x.mscope"), ...words);
  const selection = words.filter((word) => word.startsWith("--include"));
  return open(t, "report", ...selection, scratch("x.mscope"));
}

export async function showTab(page, title) {
  await page.locator("nav").getByText(title, { exact: true }).click();
  await page.locator("nav [aria-current]", { hasText: title }).waitFor();
}

/** The text of the given columns, for each row of a card's table. */
export async function cells(page, title, ...columns) {
  const rows = await page
    .locator(`section[aria-label="${title}"] tbody tr`)
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return rows.map((row) => columns.map((column) => row[column]));
}
