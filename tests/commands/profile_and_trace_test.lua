-- `profile` and `trace` on running programs.
local lfs = require "lfs"
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local CASES = lfs.currentdir() .. "/cases/"

local MAKE = [[
local function make() return {} end
for _ = 1, 1000 do make() end
]]

local tests = {}

local function prepared(script)
  local work = workspace()
  work:write("s.lua", script)
  return work
end

local function measure(work, command, ...)
  os.remove(work:path("out.json"))
  local run = work:moonscope(command, "-o", "out.json", ...)
  lu.assertTrue(work:has("out.json"), run.stderr)
  return work:json("out.json"), run
end

local function named(rows, name)
  for _, row in ipairs(rows) do
    if row.name == name then return row end
  end
  error("no row for " .. name)
end

-- With an interval of 1, every table is a sample.
local function count_both_ways(work, ...)
  local profiled, first = measure(work, "profile", "--mode=alloc", "--interval=1", ...)
  local traced, second = measure(work, "trace", ...)
  lu.assertEquals(first, second)
  return {
    named(profiled.profile.alloc.functions, "make").self.objects,
    named(traced.timeline.names, "make").count, first.status,
  }
end

function tests.test_cases_behave_as_under_stock_lua()
  local work <close> = workspace()
  local seen = 0
  for name in lfs.dir(CASES) do
    if name:find("%.lua$") then
      local stock = work:run({ shell.stock_lua, CASES .. name })
      lu.assertEquals(select(2, measure(work, "profile", CASES .. name)), stock, name)
      lu.assertEquals(select(2, measure(work, "trace", "--capacity=4096", CASES .. name)), stock,
        name)
      seen = seen + 1
    end
  end
  lu.assertTrue(seen >= 11)
end

function tests.test_the_processes_of_a_command_are_merged()
  local work <close> = prepared(MAKE)
  lu.assertEquals(count_both_ways(work, "--", "sh", "-c", "lua s.lua; lua s.lua; exit 3"),
    { 2000, 2000, 3 })
end

function tests.test_SIGTERM_to_the_command()
  local work <close> = prepared(MAKE .. [[
    local command = io.open("/proc/self/stat"):read("a"):match("^%d+ %b() . (%d+)")
    Killer = io.popen("kill -TERM " .. command)
    local stop = os.time() + 20
    while os.time() < stop do end]])
  lu.assertEquals(count_both_ways(work, "s.lua"), { 1000, 1000, "signal 15" })
end

function tests.test_the_mode_and_the_rate_reach_the_program()
  local work <close> = prepared('os.execute("sleep 0.1")')
  local wall = measure(work, "profile", "--mode=wall", "--hz=1000", "s.lua").profile.wall
  lu.assertEquals(wall.hz, 1000)
  lu.assertTrue(named(wall.functions, "os.execute").self.nanoseconds > 1e7)
  lu.assertStrMatches(work:moonscope("profile", "--hz=1", "s.lua").stderr,
    "[^\n]* of CPU time\n%d samples? in [^\n]*\nToo few samples to trust.*")
end

function tests.test_the_filters_and_the_capacity_reach_the_program()
  local work <close> = prepared(MAKE .. [[
    for id = 1, 2 do
      local span <close> = require "moonscope".span("request")
      span:tag("id", id)
      if id == 2 then os.execute("sleep 0.01") end
    end]])
  local function trace(...) return measure(work, "trace", ...).timeline end
  local all, small = trace("s.lua"), trace("--capacity=256", "s.lua")
  lu.assertEquals({ all.dropped, #all.slowest, named(small.names, "make").count }, { 0, 2, 1000 })
  lu.assertTrue(all.spans > 1000 and small.spans <= 256 and small.dropped > 1000 - 256)
  for _, option in ipairs({ "--keep=1000s", "--min-duration=1000s" }) do
    local none = trace(option, "s.lua")
    lu.assertEquals({ none.spans, named(none.names, "request").count }, { 0, 2 })
  end
  local tags = {}
  for _, tree in ipairs(trace("--keep=5ms", "s.lua").slowest) do
    tags[tree.spans[1].tags[1].value] = tree.spans[1].name
  end
  lu.assertEquals(tags[2], "request")
  lu.assertStrContains(work:moonscope("trace", "--keep=p99.9", "s.lua").stderr, "their p99.9.\n")
end

function tests.test_report_renders_all_that_a_script_saved()
  local work <close> = prepared([[
    local ms = require "moonscope"
    ms.USAGE_ANALYSIS_INSN_START()
    ms.profiler.start({ mode = "alloc", interval = 1 })
    ms.timeline.start({ calls = true })
    ]] .. MAKE .. "ms.save('r')")
  work:run({ shell.moonscope_lua, "s.lua" })
  local report = measure(work, "report", "r", "r")
  lu.assertEquals({
    named(report.functions, "make").calls, named(report.timeline.names, "make").count,
    named(report.profile.alloc.functions, "make").self.objects,
  }, { 2000, 2000, 2000 })
  lu.assertStrMatches(work:moonscope("report", "r").stdout,
    "[%d,]+ instructions.*\n\n[^\n]* allocated, .*\n\n[%d,]+ spans kept.*")
end

function tests.test_a_script_that_cannot_start_touches_no_file()
  local work <close> = prepared("x =")
  work:write("out.txt", "earlier")
  for _, command in ipairs({ "profile", "trace" }) do
    local run = work:moonscope(command, "-o", "out.txt", "s.lua")
    lu.assertEquals({ run.status, work:read("out.txt") }, { 1, "earlier" })
    lu.assertStrMatches(run.stderr, "[^\n]*unexpected symbol[^\n]*\n")
  end
end

function tests.test_a_script_that_fails_before_any_sample_has_a_report()
  local work <close> = prepared("os.exit(1)")
  local report, run = measure(work, "profile", "s.lua")
  lu.assertEquals({ run.status, type(report.profile.cpu) }, { 1, "table" })
end

-- The handler collects the coroutine that is exiting, and then reuses its memory.
function tests.test_a_state_that_a_coroutine_closes_is_profiled_to_the_end()
  local work <close> = prepared([[
    local function make(size) return ("x"):rep(size) end
    local _ <close> = setmetatable({}, { __close = function()
      collectgarbage()
      local kept = {}
      for i = 1, 20000 do kept[i] = make(100 + i % 150) end
    end })
    coroutine.wrap(function() os.exit(3, true) end)()]])
  local report, run = measure(work, "profile", "--mode=alloc", "--interval=1", "s.lua")
  lu.assertEquals(run.status, 3)
  lu.assertEquals(named(report.profile.alloc.functions, "make").total.objects, 20000)
end

function tests.test_a_tree_says_whether_it_may_have_lost_spans()
  local work <close> = prepared([[
    local ms = require "moonscope"
    for _, steps in ipairs({ 1000, 3 }) do
      local request <close> = ms.span("of " .. steps)
      for _ = 1, steps do local step <close> = ms.span("step") end
    end]])
  local partial = {}
  for _, tree in ipairs(measure(work, "trace", "--capacity=256", "s.lua").timeline.slowest) do
    partial[tree.spans[1].name] = tree.partial or false
  end
  lu.assertEquals(partial, { ["of 1000"] = true, ["of 3"] = false })
  lu.assertStrContains(work:moonscope("trace", "--capacity=256", "s.lua").stderr, "(partial)")
  lu.assertNotStrContains(work:moonscope("trace", "s.lua").stderr, "(partial)")
end

function tests.test_usage_errors()
  local work <close> = prepared("print('ran')")
  for line, cause in pairs({
    ["profile --mode=heap"] = "cpu, wall or alloc, not 'heap'",
    ["profile --hz=0"] = "from 1 to 10000, not '0'",
    ["profile --hz=10001"] = "from 1 to 10000, not '10001'",
    ["profile --mode=alloc --interval=1073741825"] = "from 1 to 1073741824",
    ["profile --mode=alloc --hz=5"] = "alloc takes --interval",
    ["profile --interval=5"] = "is for --mode alloc",
    ["profile --toggle-signal=USR3"] = "one of USR1, USR2, ",
    ["profile --toggle-signal=SIGKILL"] = "not 'SIGKILL', which cannot be caught",
    ["profile --format=pprof"] = "name a file with -o",
    ["profile -o out.trace.json"] = "no format 'chrome'",
    ["trace --keep=p100"] = "a percentile such as p99, not 'p100'",
    ["trace --capacity=255"] = "from 256 to 16777216",
    ["trace --min-duration=5"] = "ns, us, ms or s, not '5'",
  }) do
    local run = work:sh('"$MOONSCOPE" ' .. line .. " s.lua")
    lu.assertEquals({ run.status, run.stdout }, { 2, "" }, line)
    lu.assertStrMatches(run.stderr, "moonscope: [^\n]*\n")
    lu.assertStrContains(run.stderr, cause)
  end
end

function tests.test_a_profile_numbers_versions_as_the_counts_do()
  local work <close> = prepared([[
    for _, name in ipairs({ "a", "b", "c", "d", "e", "f" }) do
      load(("local function %s() return {} end %s()"):format(name, name), "=chunk")()
    end]])
  measure(work, "count", "--save", "count.mscope", "s.lua")
  measure(work, "profile", "--mode=alloc", "--interval=1", "--save", "profile.mscope", "s.lua")
  local report, seen = measure(work, "report", "count.mscope", "profile.mscope"), {}
  for name in ("abcdef"):gmatch(".") do
    local variant = named(report.functions, name).variant
    lu.assertEquals(named(report.profile.alloc.functions, name).variant, variant)
    seen[#seen + 1] = variant
  end
  lu.assertItemsEquals(seen, { 1, 2, 3, 4, 5, 6 })
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "profile_and_trace", tests } }))
