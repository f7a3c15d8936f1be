-- Where cpu and wall mode put time. The margins allow for a busy machine, and the `accuracy`
-- benchmark has the narrow ones.
local lu = require "luaunit"
local ms = require "moonscope"
local profiling = require "profiler.profiling"
local shell = require "support.shell"

local row, spin = profiling.row, profiling.spin

local tests = {}

local function assert_between(low, value, high)
  lu.assertTrue(low <= value and value <= high, ("%g is not in %g to %g"):format(value, low, high))
end

-- A busy machine often makes a process wait in os.clock, so shares are of `measured` alone.
local function profile_of(mode, f)
  local function measured() f() end
  return profiling.of({ mode = mode }, profiling.keep_calling, measured, 0.12)
end

local function share(profile, amount) return amount / row(profile, "measured").total end

function tests.test_the_total_is_the_cpu_time_at_any_rate()
  for _, hz in ipairs({ 100, 10000 }) do
    local start = os.clock()
    local total = profiling.of({ hz = hz }, spin, 0.15).total
    assert_between(0.5, total / (os.clock() - start), 1.5)
  end
end

for _, mode in ipairs({ "cpu", "wall" }) do
  tests["test_a_leaf_with_no_jumps_keeps_its_samples_in_" .. mode] = function()
    local body = ("x = x / 1.5 + 1 "):rep(100)
    local leaf = load("local function leaf(x) " .. body .. "end return leaf")()
    local profile = profile_of(mode, function() for _ = 1, 1000 do leaf(1) end end)
    assert_between(0.4, share(profile, row(profile, "leaf").self), 1)
  end

  tests["test_a_loop_with_no_calls_has_its_own_line_in_" .. mode] = function()
    local chunk = load("local x = 0\nfor i = 1, 6e7 do x = x + i end\nreturn x", "@flat.lua")
    local profile, on_line = profile_of(mode, chunk), 0
    for _, stack in ipairs(profile.stacks) do
      local leaf = stack.frames[1]
      if leaf.source == "flat.lua" and leaf.line == 2 then on_line = on_line + stack.total end
    end
    lu.assertTrue(share(profile, on_line) > 0.1)
  end
end

function tests.test_work_in_a_coroutine_is_not_its_resumers()
  local function worker() while true do for _ = 1, 1e5 do end coroutine.yield() end end
  local profile = profile_of("cpu", coroutine.wrap(worker))
  assert_between(0.7, share(profile, row(profile, "worker").total), 1)
end

function tests.test_the_collector_is_a_frame_of_its_own()
  local live = {}
  for index = 1, 50000 do live[index] = {} end
  local profile = profile_of("cpu", collectgarbage)
  assert_between(0.7, share(profile, row(profile, "(garbage collector)").self), 1)
  lu.assertEquals(#live, 50000)
end

-- Runs a program of cases/ under the profiler, and returns its totals by function.
local function profile_case(mode, case, output)
  local result = shell.run({ shell.moonscope_lua, "-e", ([[
    local ms = require "moonscope"
    ms.profiler.start({ mode = %q })
    dofile("cases/%s.lua")
    for _, row in ipairs(ms.profiler.snapshot().functions) do
      io.stderr:write(row.name, "=", row.total, "\n")
    end]]):format(mode, case) })
  lu.assertEquals({ result.stdout, result.status }, { output, 0 }, result.stderr)
  local totals = setmetatable({}, { __index = function() return 0 end })
  for name, total in result.stderr:gmatch("([^\n]*)=(%S+)") do totals[name] = tonumber(total) end
  return totals
end

function tests.test_a_long_c_call_gets_all_of_its_time()
  local totals = profile_case("cpu", "long_c_call", "absent\ttrue\n")
  assert_between(0.7, totals["string.find"] / totals.dofile, 1)
  lu.assertTrue(totals.scan >= totals["string.find"])
end

function tests.test_blocked_time_is_wall_time_and_not_cpu_time()
  local output = shell.run({ shell.stock_lua, "cases/blocking_child.lua" }).stdout
  assert_between(0, profile_case("cpu", "blocking_child", output).wait_for_child, 0.05)
  assert_between(0.1, profile_case("wall", "blocking_child", output).wait_for_child, math.huge)
end

function tests.test_windows_shorter_than_a_period_are_sampled()
  ms.profiler.clear()
  for _ = 1, 200 do
    ms.profiler.start({ mode = "wall", hz = 200 })
    spin(0.001)
    ms.profiler.stop()
  end
  assert_between(0.04, ms.profiler.snapshot().total, math.huge)
end

profiling.run_tests("time", tests)
