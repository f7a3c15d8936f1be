-- Start, stop and clear, their options, and ms.memory.
local lu = require "luaunit"
local ms = require "moonscope"
local profiling = require "profiler.profiling"
local shell = require "support.shell"

local allocate, profiler, EXACT = profiling.allocate, ms.profiler, profiling.EXACT

local function allocated()
  return profiling.row(profiler.snapshot(), "profiling.allocate").objects
end

local tests = {}

function tests.tearDown()
  profiler.stop()
  profiler.clear()
end

function tests.test_before_any_start_the_snapshot_is_empty()
  local result = shell.run({ shell.moonscope_lua, "-e",
    "require 'pl.pretty'.dump(require 'moonscope'.profiler.snapshot())" })
  lu.assertEquals(load("return " .. result.stdout)(), { mode = "cpu", duration = 0, samples = 0,
    total = 0, dropped = 0, unplaced = 0, functions = {}, stacks = {} })
end

function tests.test_start_and_stop_are_idempotent_and_keep_the_samples()
  for round = 1, 2 do
    profiler.start(EXACT)
    allocate()
    profiler.start(EXACT)
    lu.assertTrue(profiler.running())
    profiler.stop()
    allocate()
    profiler.stop()
    lu.assertEquals({ profiler.running(), allocated() }, { false, round })
  end
end

function tests.test_clear_leaves_the_switch()
  profiler.start(EXACT)
  allocate()
  profiler.clear()
  allocate()
  lu.assertEquals({ profiler.running(), allocated() }, { true, 1 })
end

function tests.test_each_mode_keeps_its_own_samples()
  profiler.start(EXACT)
  allocate()
  profiler.start({ mode = "wall" })
  lu.assertEquals({ profiler.snapshot().mode, allocated() }, { "wall" })
  profiler.start(EXACT)
  lu.assertEquals({ profiler.snapshot().mode, allocated() }, { "alloc", 1 })
end

function tests.test_duration_leaves_out_the_time_stopped()
  local duration = profiling.of({}, profiling.spin, 0.01).duration
  lu.assertTrue(duration >= 0.009)
  profiling.spin(0.001)
  lu.assertEquals(profiler.snapshot().duration, duration)
end

function tests.test_no_mode_leaves_the_plain_loop_or_touches_a_hook()
  local function count_hooks()
    local count = 0
    debug.sethook(function() count = count + 1 end, "crl", 7)
    for _ = 1, 20000 do allocate() end
    debug.sethook()
    return count
  end
  local expected = count_hooks()
  for _, mode in ipairs(profiling.MODES) do
    profiler.start({ mode = mode })
    lu.assertEquals({ ms.instrumented(), count_hooks() }, { false, expected })
  end
end

local function count_in_proc(path, pattern)
  return select(2, shell.read("/proc/self/" .. path):gsub(pattern, ""))
end

function tests.test_ten_thousand_starts_and_stops_leave_nothing_behind()
  local mappings = count_in_proc("maps", "\n")
  for round = 1, 10000 do
    profiler.start({ mode = profiling.MODES[round % 10 + 1] })
    allocate()
    profiler.stop()
  end
  lu.assertTrue(count_in_proc("maps", "\n") < mappings + 200, "threads were not joined")
  lu.assertTrue(profiling.of({}, profiling.spin, 0.1).samples > 0)
end

function tests.test_bad_options_are_refused_with_what_is_valid()
  profiler.start({ mode = "wall" })
  for options, message in pairs({
    [{ mode = "heap" }] = '"cpu", "wall" or "alloc"',
    [{ mode = 1 }] = '"cpu", "wall" or "alloc"',
    [{ hz = 0 }] = "1 to 10000",
    [{ hz = 10001 }] = "1 to 10000",
    [{ hz = 99.5 }] = "1 to 10000",
    [{ hz = 0 / 0 }] = "1 to 10000",
    [{ hz = "fast" }] = "1 to 10000",
    [{ mode = "alloc", interval = -1 }] = "1 to 1073741824",
    [{ mode = "alloc", interval = 1 << 32 | 1 }] = "1 to 1073741824",
    [{ mode = "alloc", hz = 100 }] = "alloc mode takes an interval, not hz",
    [{ interval = 100 }] = "only alloc mode takes an interval",
    [{ rate = 100 }] = "the options are mode, hz, interval",
    [{ "cpu" }] = "the options are mode, hz, interval",
    cpu = "table expected",
  }) do
    lu.assertErrorMsgContains(message, profiler.start, options)
    lu.assertEquals({ profiler.running(), profiler.snapshot().mode }, { true, "wall" })
  end
end

function tests.test_memory_follows_a_large_string()
  collectgarbage()
  local before = ms.memory()
  local size = 8 << 20
  local text = ("x"):rep(size)
  collectgarbage()
  local counted, after = collectgarbage("count") * 1024, ms.memory()
  lu.assertEquals(after.heap, counted)
  lu.assertAlmostEquals(after.heap - before.heap, #text, 1 << 16)
  if count_in_proc("maps", "libjemalloc") == 0 then
    lu.assertEquals(after, { heap = counted })
  else
    lu.assertAlmostEquals((after.allocated - before.allocated) / size, 1.1, 0.3)
    lu.assertTrue(after.resident >= after.allocated and after.retained >= 0)
  end
end

profiling.run_tests("switch", tests)
