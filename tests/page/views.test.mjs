// Every view, against the JSON report of the same recording.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { cells, grouped, measure, moonscope, open, scratch, showTab } from "./browser.mjs";

const PROGRAM = ["bench/programs/real_dkjson.lua", "brief"];
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);
const numberIn = (text) => Number(text.replaceAll(",", ""));

test("counts", async (t) => {
  const { page, json } = await measure(t, "count", ...PROGRAM);
  assert.equal(await page.locator(".tile dd").first().textContent(), grouped(json.instructions));
  await showTab(page, "Opcodes");
  const opcodes = Object.entries(json.insn).map(([name, count]) => [name, grouped(count)]);
  assert.deepEqual(await cells(page, "Opcodes", 0, 1), opcodes);
  for (const title of await page.locator(".cell").evaluateAll((all) => all.map((c) => c.title))) {
    const [first, second, count] = title.split(/ → |: /);
    assert.equal(numberIn(count), json.bigram[first]?.[second] ?? 0);
  }
  await showTab(page, "Operands");
  await page.locator(".more").click();
  const operands = await cells(page, "Operands", 0, 1, 2, 3);
  assert.ok(operands.length > 100);
  for (const [opcode, field, text, count] of operands)
    assert.equal(numberIn(count), json.operand[opcode][field][text]);
  await showTab(page, "Registers");
  assert.deepEqual(
    await cells(page, "Registers", 1, 2),
    Object.values(json.register).map(({ get = 0, set = 0 }) => [get, set].map(grouped)),
  );

  await showTab(page, "Functions");
  const figures = (rows) => rows.map((row) => [row.calls, row.instructions].map(grouped));
  assert.deepEqual(await cells(page, "Functions", 2, 4), figures(json.functions));
  await page.getByRole("button", { name: "Calls" }).click();
  const byCalls = json.functions.toSorted((a, b) => b.calls - a.calls);
  assert.deepEqual(await cells(page, "Functions", 2, 4), figures(byCalls));
  await page.keyboard.press("/");
  await page.keyboard.type("SCANSTRING");
  assert.deepEqual(await cells(page, "Functions", 0), [["scanstring"]]);

  await showTab(page, "Overview");
  await page.locator('[aria-label="Hottest lines"] a').first().click();
  const [hottest] = json.lines;
  assert.equal(await page.locator(".current .heat").textContent(), grouped(hottest.instructions));
  await page.keyboard.press("Enter");
  await page.locator(".bytecode").waitFor();
  const counts = await page.locator(".instruction:not(.idle) .amount").allTextContents();
  assert.equal(total(counts.map(numberIn)), hottest.instructions);
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":focus").getAttribute("data-line"), `${hottest.line + 1}`);
});

test("coverage", async (t) => {
  const script = scratch("covered.lua");
  writeFileSync(script, `${"\n".repeat(5000)}if os.time() then\n  x = 1\nelse\n  x = 2\nend\n`);
  const { page, json } = await measure(t, "cover", `--include=${script}`, script);
  const { covered, total: all } = json.coverage.totals.lines;
  assert.equal(await page.locator(".tile .faint").first().textContent(), `${covered} of ${all}`);
  await page.locator("tbody a").click();
  await page.getByText("Next uncovered").click();
  assert.ok((await page.locator(".line").count()) < 1000);
  assert.equal(await page.locator(".current.partial .badge").textContent(), "1 of 2 branches");
  assert.equal(await page.locator(".missed").getAttribute("data-line"), "5004");
  for (const [line, hits] of Object.entries(json.coverage.files[0].lines))
    assert.equal(await page.locator(`[data-line="${line}"] .hits`).textContent(), grouped(hits));
});

test("diff", async (t) => {
  for (const [name, slow, fast] of [
    ["old", 10, 900],
    ["new", 20, 100],
  ]) {
    const define = (label, limit) => `function ${label}() for _ = 1, ${limit} do end end\n`;
    writeFileSync(scratch("d.lua"), `${define("slow", slow)}${define("fast", fast)}slow() fast()`);
    moonscope("count", "--save", scratch(name), scratch("d.lua"));
  }
  const { page, json } = await open(t, "diff", scratch("old"), scratch("new"));
  assert.equal(await page.locator("h2").first().textContent(), "Regressions");
  const slow = json.functions.find((row) => row.name === "slow");
  assert.deepEqual(await cells(page, "Regressions", 0, 2, 3, 5), [
    ["slow", `${slow.old}`, `${slow.new}`, "+10"],
  ]);
  assert.deepEqual(await cells(page, "Improvements", 0, 5), [["fast", "-800"]]);
  await page.getByRole("link", { name: "slow" }).click();
  assert.match(await page.locator('[aria-label="Old"] code').textContent(), /1, 10 do/);
  assert.match(await page.locator('[aria-label="New"] code').textContent(), /1, 20 do/);
});

test("flame graph", async (t) => {
  const { page, json } = await measure(t, "profile", "--mode=alloc", "--interval=512", ...PROGRAM);
  const { total: whole, functions } = json.profile.alloc;
  assert.equal(await page.locator(".tile dt + dd").nth(1).textContent(), grouped(whole.samples));
  const share = (bytes) => `${((100 * bytes) / whole.bytes).toFixed(1)}%`;
  assert.deepEqual((await cells(page, "Functions", 4))[0], [share(functions[0].self.bytes)]);
  const wanted = functions.find((row) => row.name === "scantable");
  await page.getByLabel("Search frames").fill("scantable");
  assert.equal(await page.locator("output").textContent(), `${share(wanted.total.bytes)} matched`);
  const width = () =>
    page
      .locator(".match")
      .first()
      .evaluate((e) => e.style.getPropertyValue("--width"));
  await page.locator(".match").first().click();
  assert.equal(await width(), "1");
  await page.keyboard.press("Escape");
  assert.ok((await width()) < 1);
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(".readout b").textContent(), "main chunk");
  await page.getByText("Leaves first").click();
  const leaf = await page
    .locator(".frame")
    .nth(1)
    .evaluate((e) => e.style.getPropertyValue("--width"));
  assert.equal(share(leaf * whole.bytes), share(functions[0].self.bytes));
});

test("spans", async (t) => {
  const { page, json } = await measure(t, "trace", "tests/page/hostile.lua", "100");
  const { names, slowest } = json.timeline;
  assert.deepEqual(
    await cells(page, "Latency", 1),
    names.map((row) => [grouped(row.count)]),
  );
  await page.locator(".link").last().click();
  const titles = await page
    .locator(".chart .histogram span")
    .evaluateAll((all) => all.map((e) => e.title));
  assert.equal(total(titles.map((title) => parseInt(title.split(": ")[1]))), names.at(-1).count);
  await page.locator(".tree").waitFor();
  assert.equal(await page.locator(".tree .span").count(), slowest[0].spans.length);
});

test("a 64-bit tag keeps every digit", async (t) => {
  const span = 'local s <close> = require "moonscope".span("r"):tag("id", 1234567890123456789)';
  writeFileSync(scratch("id.lua"), span);
  const { page } = await measure(t, "trace", scratch("id.lua"));
  assert.equal(await page.locator(".tag").first().textContent(), "id=1234567890123456789");
});

test("a profile links to the version of a name that it sampled", async (t) => {
  const load = (tables, mark) =>
    `load("for _ = 1, ${tables} do _ = {} end --${mark}", "=same")()\n`;
  writeFileSync(scratch("v.lua"), load(1e5, "A") + load(0, "B") + load(4e5, "C"));
  moonscope("count", "--save", scratch("counts"), scratch("v.lua"));
  moonscope("profile", "--mode=alloc", "--save", scratch("samples"), scratch("v.lua"));
  const { page } = await open(t, "report", scratch("counts"), scratch("samples"));
  for (const [row, mark] of ["--C", "--A"].entries()) {
    await showTab(page, "Allocation");
    await page.locator('section[aria-label="Functions"] tbody a').nth(row).click();
    assert.equal(await page.locator('[data-line="1"] .comment').textContent(), mark);
  }
});

test("every view says that a process was lost", async (t) => {
  const [whole, short] = ["whole", "short"].map(scratch);
  const killed = `lua -e "os.execute('kill -KILL \\$PPID')"; lua -e x=1`;
  moonscope("count", "--save", whole, "--", "lua", "-e", "x=1");
  moonscope("count", "--save", short, "--", "sh", "-c", killed);
  const reason = "is incomplete: a process of the run never saved, so its counts are missing.";
  for (const [words, notices] of [
    [["report", whole], []],
    [["report", whole, short], [`This recording ${reason}`]],
    [["diff", short, whole], [`The old recording ${reason}`]],
    [["diff", whole, short], [`The new recording ${reason}`]],
  ]) {
    const { page, json } = await open(t, ...words);
    assert.equal("incomplete" in json, notices.length > 0);
    for (const title of await page.locator("nav a").allTextContents()) {
      await showTab(page, title);
      assert.deepEqual(await page.locator(".gap").allTextContents(), notices);
    }
  }
});

test("text stays text, in every view, theme and width", async (t) => {
  const runs = { count: [], cover: [], trace: [], profile: ["--mode=alloc"] };
  for (const [command, words] of Object.entries(runs))
    moonscope(command, "--save", scratch(command), ...words, "tests/page/hostile.lua");
  const { page } = await open(t, "report", "--include=<*", ...Object.keys(runs).map(scratch));
  const shown = String.raw`</script><!--<script><img src=x onerror=alert(1)>\x01\x1B\xFF`;
  await page.setViewportSize({ width: 360, height: 700 });
  for (const title of await page.locator("nav a").allTextContents()) {
    await showTab(page, title);
    const hasNoNames = ["Opcodes", "Operands", "Registers"].includes(title);
    assert.ok(hasNoNames || (await page.locator("main").textContent()).includes(shown), title);
    assert.equal(await page.locator("main :is(img, script)").count(), 0);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title);
  }
  await showTab(page, "Source");
  await page.locator("tbody a").first().click();
  assert.equal(await page.locator('[data-line="2"] .comment').textContent(), `-- ${shown}`);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  assert.equal(await background(), light);
});

// The page and the JSON come from two runs here, so only their rows can agree.
test("overhead", async (t) => {
  const { page, json } = await open(t, "overhead", "--rounds=2", "tests/page/hostile.lua", "10");
  assert.deepEqual(
    (await cells(page, "Overhead", 0)).flat(),
    json.runs.map((run) => run.name),
  );
});
