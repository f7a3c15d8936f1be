-- What the Lua tests of the profiler share.
local List = require "pl.List"
local lu = require "luaunit"
local ms = require "moonscope"

local profiling = {}

profiling.MODES = { "cpu", "wall", "alloc" }

-- Samples every allocation, so that a test can have a sample exactly where it wants one.
profiling.EXACT = { mode = "alloc", interval = 1 }

-- Makes one table, with a frame of its own.
function profiling.allocate() return {} end

-- Repeats `f` for that much CPU time or more. It seldom reads the clock: a busy machine's scheduler
-- switches processes there, and one that always leaves before the kernel's tick is never sampled.
function profiling.keep_calling(f, seconds)
  local finish, times = os.clock() + seconds, 1
  repeat
    for _ = 1, times do f() end
    times = times + times // 2 + 1
  until os.clock() >= finish
end

function profiling.spin(seconds)
  profiling.keep_calling(function() for _ = 1, 5000 do end end, seconds)
end

function profiling.of(options, f, ...)
  ms.profiler.clear()
  ms.profiler.start(options)
  f(...)
  ms.profiler.stop()
  return ms.profiler.snapshot()
end

function profiling.row(profile, name)
  for _, row in ipairs(profile.functions) do
    if row.name == name then return row end
  end
  return { samples = 0, self = 0, total = 0 }
end

-- The names of a stack's frames from the root, without those of the test's own callers.
function profiling.names(stack)
  local names = List(stack.frames):map(function(frame) return frame.name end):reverse()
  return names:slice(assert(names:index("profiling.of")) + 1)
end

-- The stacks on which `f` calls profiling.allocate, in order.
function profiling.allocations(f, ...)
  return List(profiling.of(profiling.EXACT, f, ...).stacks):filter(function(stack)
    return stack.frames[1].name == "profiling.allocate"
  end)
end

function profiling.run_tests(name, tests)
  os.exit(lu.LuaUnit.new():runSuiteByInstances({ { name, tests } }), true)
end

return profiling
