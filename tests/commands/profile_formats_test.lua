-- Handmade profiles through the merge and each format, and back through pprof and flamegraph.pl.
local cjson = require "cjson"
local handmade = require "commands.handmade"
local lu = require "luaunit"
local workspace = require "commands.workspace"

local MS = 1000000

local function ms(count) return { count, count * MS } end

-- 200 ms in all. `walk` calls itself, and there is a second `walk` in b.lua.
local function sample()
  return {
    hz = 2000, duration = 300 * MS, dropped = ms(7), unplaced = ms(2),
    functions = {
      { "main chunk", "a.lua", 0 }, { "walk", "a.lua", 1 }, { "string.rep" },
      { "walk", "b.lua", 5 }, { "(more frames)", kind = 3 },
    },
    nodes = {
      { 0, 1, 4 }, { 1, 2, 2 }, { 2, 2, 3 }, { 3, 3 }, { 1, 5 }, { 5, 4, 6 }, { 1, 2, 3 },
    },
    label_sets = { { { "route", "/a" } }, { { "user", "x" }, { "route", "/b" } } },
    samples = {
      { 2, 1, ms(60) }, { 3, 2, ms(50) }, { 4, 1, ms(40) }, { 6, 0, ms(30) }, { 7, 0, ms(10) },
      { 0, 0, ms(1) },
    },
  }
end

local tests = {}

local function prepared(...)
  local work = workspace()
  handmade.save(work, "r", "/project", ...)
  return work
end

local function output(work, words)
  local run = work:run(words)
  lu.assertEquals(run.status, 0, run.stderr)
  return run.stdout
end

local function report(work, ...)
  local run = work:moonscope("report", ...)
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  return run.stdout
end

local function pprof(work, ...) return output(work, { "go", "tool", "pprof", ... }) end

local function pprof_top(work, ...)
  local rows = {}
  local text = pprof(work, "-top", "-nodefraction=0", ...)
  for flat, total, name in text:gmatch("\n *(%d+)%a* +%S+%% +%S+%% +(%d+)%a* +%S+%% +([^\n]+)") do
    rows[name] = { tonumber(flat), tonumber(total) }
  end
  return rows
end

-- The milliseconds of each box in the picture, as "name amount".
local function flame_boxes(work)
  local svg, boxes = output(work, { "perl", os.getenv("FLAMEGRAPH"), "out.folded" }), {}
  for name, amount in svg:gmatch("<title>([^\n]-) %(([%d,]+) samples") do
    boxes[#boxes + 1] = ("%s %d"):format(name, tonumber((amount:gsub(",", ""))) // MS)
  end
  return boxes
end

function tests.test_text()
  local work <close> = prepared(handmade.profile(sample()))
  lu.assertEquals(report(work, "--top=3", "r"), [[
200 ms of CPU time
200 samples in 300 ms, at 1000 Hz (2000 asked)
7.00 ms (3.5%) was dropped: its stacks came past the memory limit.
2.00 ms (1.0%) is unplaced: its threads were still inside a C function.
1.00 ms (0.5%) had no frame: Lua had been entered, but ran no function.
30.0 ms (15.0%) is in deep stacks whose middle was cut.

Function       Self  Share    Total  Share  Source
walk         120 ms  60.0%   160 ms  80.0%  a.lua:1
string.rep  40.0 ms  20.0%  40.0 ms  20.0%
walk        30.0 ms  15.0%  30.0 ms  15.0%  b.lua:5
(2 more)

Line        Time  Share  Function
a.lua:3   100 ms  50.0%  walk
a.lua:2  60.0 ms  30.0%  walk
b.lua:6  30.0 ms  15.0%  walk

Label        Time  Share
route=/a   100 ms  50.0%
route=/b  50.0 ms  25.0%
user=x    50.0 ms  25.0%
]])
end

function tests.test_json()
  local work <close> = prepared(handmade.profile(sample()))
  local cpu = cjson.decode(report(work, "--format=json", "r")).profile.cpu
  local function weight(count) return { samples = count, nanoseconds = count * MS } end
  lu.assertEquals({ cpu.hz, cpu.achieved_hz, cpu.too_few_samples }, { 2000, 1000, false })
  lu.assertEquals({ cpu.total, cpu.dropped, cpu.unplaced, cpu.frameless, cpu.cut },
    { weight(200), weight(7), weight(2), weight(1), weight(30) })
  lu.assertEquals(cpu.functions[1],
    { name = "walk", source = "a.lua", line = 1, self = weight(120), total = weight(160) })
  lu.assertEquals(cpu.lines[1], { name = "walk", source = "a.lua", line = 3, total = weight(100) })
  lu.assertEquals(cpu.labels[1], { key = "route", value = "/a", total = weight(100) })
end

function tests.test_pprof_gives_back_functions_lines_and_labels()
  local work <close> = prepared(handmade.profile(sample()))
  work:write("a.lua", "one\ntwo\nthree\nfour\n")
  report(work, "-o", "out.pb.gz", "r")
  lu.assertEquals(work:run({ "gzip", "--test", "out.pb.gz" }).status, 0)
  lu.assertEquals(pprof_top(work, "-unit=ms", "out.pb.gz"), {
    ["main chunk"] = { 0, 190 }, ["walk (a.lua:1)"] = { 120, 160 }, ["string.rep"] = { 40, 40 },
    ["walk (b.lua:5)"] = { 30, 30 }, ["(more frames)"] = { 0, 30 }, ["(dropped)"] = { 7, 7 },
    ["(unplaced)"] = { 2, 2 }, ["(no frame)"] = { 1, 1 },
  })
  lu.assertStrMatches(pprof(work, "-list=walk .a", "-unit=ms", "out.pb.gz"),
    ".* 60ms +150ms +2:two\n +60ms +100ms +3:three\n.*")
  local tags = {}
  for amount, value in pprof(work, "-tags", "out.pb.gz"):gmatch("([%d.]+)ms %b(): (%S+)") do
    tags[value] = tonumber(amount)
  end
  lu.assertEquals(tags, { ["/a"] = 100, ["/b"] = 50, x = 50 })
end

function tests.test_flamegraph_gives_back_the_stacks()
  local work <close> = prepared(handmade.profile(sample()))
  report(work, "-o", "out.folded", "r")
  lu.assertItemsEquals(flame_boxes(work), {
    "all 200", "main chunk 190", "walk (a.lua:1) 160", "walk (a.lua:1) 90", "string.rep 40",
    "(more frames) 30", "walk (b.lua:5) 30", "(dropped) 7", "(unplaced) 2", "(no frame) 1",
  })
end

function tests.test_odd_names_stay_one_frame_each()
  local odd = { functions = {}, nodes = {}, samples = {} }
  for i, name in ipairs({ "a;b", "c 12", "d\ne", "\255\0", "same", "same" }) do
    odd.functions[i] = { name, version = i }
    odd.nodes[i], odd.samples[i] = { 0, i }, { i, 0, ms(i) }
  end
  local work <close> = prepared(handmade.profile(odd))
  report(work, "-o", "out.folded", "r")
  lu.assertItemsEquals(flame_boxes(work),
    { "all 21", "a\\x3Bb 1", "c\\x2012 2", "d\\ne 3", "\\xFF\\x00 4", "same 5", "same#2 6" })
  lu.assertStrContains(report(work, "r"), "\nToo few samples to trust")
end

function tests.test_modes_stay_apart()
  local work <close> = prepared(handmade.profile(sample()), handmade.profile({
    mode = 2, interval = 512, functions = { { "make" } }, nodes = { { 0, 1 } },
    samples = { { 1, 0, { 4, 4096, 30 } } },
  }))
  lu.assertStrMatches(report(work, "r"), "200 ms of CPU.*\n\n4.00 KiB allocated, in 30 objects\n"
    .. "4 samples in 0 ns, one per 1.00 KiB %(512 B asked%)\n.*")
  report(work, "--mode=alloc", "-o", "out.pb.gz", "r")
  lu.assertEquals(pprof_top(work, "-unit=B", "out.pb.gz"), { make = { 4096, 4096 } })
  lu.assertEquals(pprof_top(work, "-alloc_objects", "out.pb.gz"), { make = { 30, 30 } })
  for option, cause in pairs({
    ["--format=folded"] = "choose with --mode",
    ["--mode=wall"] = "no wall profile",
    ["--format=chrome"] = "made by 'moonscope trace'",
  }) do
    local run = work:moonscope("report", option, "r")
    lu.assertEquals({ run.status, run.stdout }, { 1, "" })
    lu.assertStrContains(run.stderr, cause)
  end
end

function tests.test_equal_stacks_are_summed_however_they_are_numbered()
  local work <close> = prepared(handmade.profile(sample()))
  handmade.save(work, "other", "/project", handmade.profile({
    hz = 2000,
    functions = { { "walk", "a.lua", 1 }, { "main chunk", "a.lua", 0 } },
    nodes = { { 0, 2, 4 }, { 1, 1, 2 }, { 2, 1, 3 } },
    label_sets = { { { "route", "/b" }, { "user", "x" } } },
    samples = { { 3, 1, ms(5) } },
  }))
  report(work, "--save=one", "r")
  lu.assertStrContains(report(work, "--save=sum", "--format=folded", "r", "other"),
    "\nmain chunk;walk (a.lua:1);walk (a.lua:1) 55000000\n")
  lu.assertEquals(#work:read("sum"), #work:read("one"))
  lu.assertStrContains(report(work, "sum", "sum"), "410 ms of CPU time\n410 samples in 600 ms")
end

function tests.test_sources_are_renamed_across_folders_and_versions_stay_apart()
  local work <close> = workspace()
  local function save(name, directory, ...)
    local profile = { functions = { ... }, nodes = {}, samples = {} }
    for i in ipairs(profile.functions) do
      profile.nodes[i], profile.samples[i] = { 0, i, 1 }, { i, 0, ms(1) }
    end
    handmade.save(work, name, directory, handmade.profile(profile))
  end
  save("root", "/a", { "src/m.lua:3", "src/m.lua", 3 }, { "f", "rule", 1 },
    { "g", "v.lua", 1, version = 1 }, { "g", "v.lua", 1, version = 2 })
  save("spec", "/b/spec", { "/b/src/m.lua:3", "/b/src/m.lua", 3 }, { "f", "rule", 1 },
    { "t", "t.lua", 1 })
  for _, order in ipairs({ { "root", "spec" }, { "spec", "root" } }) do
    local json, rows = report(work, "--format=json", table.unpack(order)), {}
    for i, f in ipairs(cjson.decode(json).profile.cpu.functions) do
      rows[i] = ("%s %s#%d %d"):format(f.name, f.source, f.variant or 0, f.self.samples)
    end
    lu.assertItemsEquals(rows, {
      "src/m.lua:3 src/m.lua#0 2", "f rule#0 2", "t spec/t.lua#0 1", "g v.lua#1 1", "g v.lua#2 1",
    })
    local folded = report(work, "--format=folded", table.unpack(order))
    lu.assertStrContains(folded, "g (v.lua#1:1) ")
    lu.assertStrContains(folded, "g (v.lua#2:1) ")
  end
end

function tests.test_a_damaged_profile_is_refused()
  for field, item in pairs({ nodes = { 9, 1 }, samples = { 1, 3, ms(1) } }) do
    local damaged = sample()
    table.insert(damaged[field], item)
    local work <close> = prepared(handmade.profile(damaged))
    lu.assertEquals(work:moonscope("report", "r"),
      { status = 1, stdout = "", stderr = "moonscope: r: the recording is cut short or damaged\n" })
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "profile_formats", tests } }))
