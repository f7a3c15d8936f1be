-- The time that a tracepoint adds to each event, beside the stock hook's.
local List = require "pl.List"
local display = require "harness.display"
local statistics = require "harness.statistics"

local INTERPRETERS = { hook = "lua5.4", tracepoint = "$BUILD/bin/moonscope-lua" }
local MECHANISMS = { "hook", "tracepoint" }

-- workloads/traced.lua defines each by its name.
local CASES = {
  { name = "lines", about = "empty Lua callback on lines", times_cheaper = 4 },
  { name = "calls", about = "empty Lua callback on calls and returns, C too", times_cheaper = 4 },
  { name = "position", about = "Lua callback that reads source and line", times_cheaper = 5 },
  { name = "c_lines", about = "C callback on lines", times_cheaper = 4 },
}

---@class EventCost
---@field events integer
---@field nanoseconds number added to each

---@param bench Bench
---@param mechanism "hook"|"tracepoint"
---@param case string
---@param purpose "time"|"count"
---@return Variant
local function variant(bench, mechanism, case, purpose)
  return {
    name = mechanism .. " " .. case,
    command = {
      INTERPRETERS[mechanism], bench.folder .. "/workloads/traced.lua", mechanism, case, purpose,
    },
    env = { LUA_CPATH_5_4 = "$BUILD/bench/?.so;;" },
  }
end

--- Each mechanism is measured against its own interpreter, and divided by its own events: a tail
--- call, for one, ends in a return event only for a tracepoint.
---@param bench Bench
---@param script string
---@return table<string, EventCost> by variant name
local function measure(bench, script)
  local variants = List()
  for _, mechanism in ipairs(MECHANISMS) do
    variants:append(variant(bench, mechanism, "untraced", "time"))
    for _, case in ipairs(CASES) do
      variants:append(variant(bench, mechanism, case.name, "time"))
    end
  end
  local samples, costs = bench.runner:time(variants, script), {}

  for _, mechanism in ipairs(MECHANISMS) do
    for _, case in ipairs(CASES) do
      local counting = variant(bench, mechanism, case.name, "count")
      display.progress("counting the events of " .. counting.name)
      local events = tonumber(bench.runner:run(counting, script):match("(%d+)\n$"))
      local added = statistics.median_difference(samples[counting.name],
        samples[mechanism .. " untraced"])
      costs[counting.name] = { events = events, nanoseconds = added / events * 1e9 }
    end
  end
  display.progress("")
  return costs
end

--- Noise can hide a cost that is small enough.
---@param times number
---@return string
local function show_times(times)
  return times < math.huge and ("%.1f times"):format(times) or "in noise"
end

---@param case table one of CASES
---@param programs string[]
---@param costs table<string, EventCost>[] one for each program
local function report(case, programs, costs)
  print("  " .. case.about)
  local advantages = List()
  for index, program in ipairs(programs) do
    local hook, ours = costs[index]["hook " .. case.name], costs[index]["tracepoint " .. case.name]
    advantages[index] = ours.nanoseconds > 0 and hook.nanoseconds / ours.nanoseconds or math.huge
    display.row(program, {
      tostring(hook.events), ("%.1f ns"):format(hook.nanoseconds),
      tostring(ours.events), ("%.1f ns"):format(ours.nanoseconds), show_times(advantages[index]),
    })
  end
  local worst = math.min(table.unpack(advantages))
  display.verdict(("at least %d times cheaper on each program"):format(case.times_cheaper),
    worst >= case.times_cheaper,
    ("%s (%s)"):format(show_times(worst), programs[advantages:index(worst)]))
end

---@param bench Bench
return function(bench)
  print(("Tracepoints: median %s time added to each event, beside lua5.4's hook (rounds: %d)")
    :format(bench.runner.clock, bench.runner.rounds))
  local costs = List.map(bench.traced_programs, function(program)
    return measure(bench, ("%s/programs/%s.lua"):format(bench.folder, program))
  end)
  display.row("", { "events", "hook", "events", "tracepoint", "cheaper" })
  for _, case in ipairs(CASES) do report(case, bench.traced_programs, costs) end
end
