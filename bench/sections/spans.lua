-- What the timeline costs: a span from C and from Lua, every call, and memory.
local List = require "pl.List"
local path = require "pl.path"
local display = require "harness.display"
local statistics = require "harness.statistics"

local CALL_HEAVY_PROGRAMS = { "recursion", "methods", "closures", "real_dkjson" }
local PERFMARK_JARS = List({ "api", "impl", "java6", "java7", "java9" }):map(function(part)
  return ("/usr/share/java/perfmark-%s.jar"):format(part)
end)
local MILLION = 1000000
local PEAK_NOISE = 1.02 -- Between two runs of one program.

local function nanoseconds(value) return ("%.1f ns"):format(value) end

---@param name string
---@param ... string the interpreter's first arguments
---@return Variant
local function variant(name, ...)
  return {
    name = name,
    command = { "$BUILD/bin/moonscope-lua", ... },
    env = { LUA_CPATH_5_4 = "$BUILD/bench/?.so;;" },
  }
end

---@param bench Bench
---@param ours number nanoseconds for a span from C
local function compare_with_perfmark(bench, ours)
  local java = { name = "PerfMark", command = { "java", "-cp", PERFMARK_JARS:concat(":") } }
  local ran, output = false, "libperfmark-java is not installed"
  if path.exists(PERFMARK_JARS[1]) then
    ran, output = pcall(bench.runner.run, bench.runner, java,
      bench.folder .. "/workloads/PerfMarkSpans.java")
  end
  if not ran then return print("PerfMark was not timed: " .. output) end
  local theirs = tonumber(output)
  display.verdict("a span from C at most half of PerfMark's", ours <= theirs / 2,
    ("%s (PerfMark: %s)"):format(display.ratio(ours / theirs), nanoseconds(theirs)))
end

---@param bench Bench
---@return number clock nanoseconds for two reads of the clock
local function single_spans(bench)
  print("Spans: wall time for one, the least of many short runs")
  local output = bench.runner:run(variant("spans"), bench.folder .. "/workloads/spans.lua")
  local cost = {}
  for name, figure in output:gmatch("(%S+)\t(%S+)") do cost[name] = tonumber(figure) end
  display.row("two bare clock reads", { nanoseconds(cost.clock) })
  display.row("span from C", { nanoseconds(cost.c_span) })
  display.row('  with keep = "p99"', { nanoseconds(cost.c_keep) })
  display.row("  stopped", { nanoseconds(cost.c_stopped) })
  display.row("empty <close> from C", { nanoseconds(cost.empty) })
  display.row("span from Lua", { nanoseconds(cost.lua_span) })
  display.row("  stopped", { nanoseconds(cost.lua_stopped) })
  display.verdict("a span from C at most 1.5 times two clock reads",
    cost.c_span <= 1.5 * cost.clock, display.ratio(cost.c_span / cost.clock))
  display.verdict("under 1 ns when stopped", cost.c_stopped < 1, nanoseconds(cost.c_stopped))
  compare_with_perfmark(bench, cost.c_span)
  display.verdict("a span from Lua at most 2 times an empty <close> variable",
    cost.lua_span <= 2 * cost.empty, display.ratio(cost.lua_span / cost.empty))
  display.verdict("a span from Lua allocates nothing", cost.allocated == 0,
    ("%d bytes"):format(cost.allocated))
  return cost.clock
end

---@param bench Bench
---@param clock number nanoseconds for two reads of the clock
local function every_call(bench, clock)
  print(("\nEvery call: median %s time with idle as 1 (rounds: %d)")
    :format(bench.runner.clock, bench.runner.rounds))
  display.row("", { "spans", "added to each", "calls", "clock alone" })
  local workload = bench.folder .. "/workloads/span_calls.lua"
  local function case(name) return variant(name, workload, name) end
  local programs = bench.traced_programs == bench.programs and bench.programs or CALL_HEAVY_PROGRAMS
  local ratios = List.map(programs, function(program)
    local script = ("%s/programs/%s.lua"):format(bench.folder, program)
    local spans = tonumber(bench.runner:run(case("count"), script):match("(%d+)\n$"))
    local samples = bench.runner:time({ case("idle"), case("calls") }, script)
    local idle, calls = samples.idle, samples.calls
    local ratio = statistics.median_ratio(calls, idle)
    display.row(program, {
      tostring(spans), nanoseconds(statistics.median_difference(calls, idle) / spans * 1e9),
      display.ratio(ratio), display.ratio(1 + spans * clock / 1e9 / statistics.median(idle)),
    })
    return ratio
  end)
  display.verdict_on_worst("every call", 2, ratios, programs)
end

---@param bench Bench
local function memory(bench)
  print("\nMemory: peak resident size, with a full ring")
  local function peak(about, case, coroutines, turns)
    local command = variant(about, bench.folder .. "/workloads/span_memory.lua", case,
      tostring(coroutines))
    local _, figures = bench.runner:run(command, tostring(turns))
    display.row(about, { ("%.1f MiB"):format(figures.peak_kib / 1024) })
    return figures.peak_kib * 1024
  end
  local stopped = peak("a million coroutines", "off", MILLION, 1)
  local each = (peak("  each within a span", "spans", MILLION, 1) - stopped) / MILLION
  local with_calls = (peak("  and with calls", "calls", MILLION, 1) - stopped) / MILLION
  local short = peak("2 million spans", "spans", 1000, 2000)
  local long = peak("20 million spans", "spans", 1000, 20000)
  display.verdict("at most 64 bytes for each live coroutine", each <= 64,
    ("%.0f bytes (with calls, %.0f)"):format(each, with_calls))
  display.verdict("a run ten times longer uses no more memory, to within 2%",
    long <= short * PEAK_NOISE, display.ratio(long / short))
end

---@param bench Bench
return function(bench)
  every_call(bench, single_spans(bench))
  memory(bench)
end
