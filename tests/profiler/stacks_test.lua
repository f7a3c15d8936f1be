-- What a sample's stack holds.
local List = require "pl.List"
local lu = require "luaunit"
local ms = require "moonscope"
local profiling = require "profiler.profiling"

local allocate, row = profiling.allocate, profiling.row

local function paths(f, ...)
  return profiling.allocations(f, ...):map(function(stack)
    return profiling.names(stack):slice(1, -2):concat(" ")
  end)
end

local tests = {}

function tests.test_frames_have_names_sources_and_lines()
  local chunk = load("local allocate = ...\nlocal function inner()\n\n  allocate()\nend\n"
    .. "pcall(inner)", "@./src/subject.lua")
  lu.assertEquals({ table.unpack(profiling.allocations(chunk, allocate)[1].frames, 2, 4) }, {
    { name = "inner", source = "src/subject.lua", line = 4 },
    { name = "pcall" },
    { name = "main chunk", source = "src/subject.lua", line = 6 },
  })
end

function tests.test_each_allocation_is_on_its_own_line()
  local chunk = load("local a = {}\nlocal b = 1\nlocal c = function() end\nreturn a, b, c", "=s")
  local objects = {}
  for _, stack in ipairs(profiling.of(profiling.EXACT, chunk).stacks) do
    if stack.frames[1].source then objects[stack.frames[1].line] = stack.objects end
  end
  lu.assertEquals(objects, { [1] = 1, [3] = 1 })
end

function tests.test_a_coroutine_sits_on_whichever_resumed_it()
  local function inner() while true do allocate() coroutine.yield() end end
  local co = coroutine.create(inner)
  local function middle() coroutine.resume(co) allocate() end
  local step = coroutine.wrap(middle)
  local function outer()
    step()
    coroutine.resume(co)
    allocate()
  end
  lu.assertEquals(paths(outer), {
    "outer step middle coroutine.resume inner",
    "outer step middle",
    "outer coroutine.resume inner",
    "outer",
  })
end

function tests.test_errors_and_tail_calls_leave_no_frames_behind()
  local function fail() allocate() error("failed") end
  local function last() allocate() end
  local function replaced() return last() end
  local function outer()
    pcall(fail)
    coroutine.resume(coroutine.create(fail))
    replaced()
  end
  lu.assertEquals(paths(outer), { "outer pcall fail", "outer coroutine.resume fail", "outer last" })
end

function tests.test_a_finalizer_runs_under_the_collector()
  local function finalize() allocate() end
  local function outer()
    setmetatable({}, { __gc = finalize })
    collectgarbage()
    allocate()
  end
  collectgarbage()
  lu.assertEquals(paths(outer), { "outer collectgarbage (garbage collector) finalize", "outer" })
end

local function descend(depth)
  if depth == 0 then allocate() else descend(depth - 1) end
end

function tests.test_a_stack_is_whole_up_to_the_limit_and_then_loses_its_middle()
  local longest = 0
  for depth = 480, 520 do
    descend(depth)
    local stack = profiling.allocations(descend, depth)[1]
    local names = profiling.names(stack)
    if names:contains("(more frames)") then
      lu.assertEquals({ longest, #stack.frames }, { 510, 511 })
      lu.assertEquals(stack.frames[257].name, "(more frames)")
    else
      lu.assertEquals(names:count("descend"), depth + 1)
      longest = #stack.frames
    end
  end
end

function tests.test_deep_recursion_keeps_its_root_and_counts_once()
  local function root() descend(10000) end
  local profile = profiling.of({ mode = "alloc", interval = 1000 }, root)
  lu.assertTrue(row(profile, "(more frames)").total > profile.total / 2)
  lu.assertEquals(row(profile, "descend").total, row(profile, "root").total)
  lu.assertEquals(row(profile, "root").total, profile.total)
end

function tests.test_many_nested_coroutines_keep_their_root()
  local function nest(depth)
    if depth == 0 then descend(300) else coroutine.resume(coroutine.create(nest), depth - 1) end
  end
  local function root() nest(150) end
  local names = profiling.names(profiling.allocations(root)[1])
  lu.assertEquals(names:slice(1, 4), { "root", "nest", "coroutine.resume", "nest" })
  lu.assertEquals(names:count("(more frames)"), 1)
end

function tests.test_stacks_outlive_their_code_and_do_not_grow_with_reloads()
  local function reload(times)
    for _ = 1, times do
      load("local function brief() return {} end brief()", "@brief.lua")()
      collectgarbage()
    end
  end
  local profile = profiling.of(profiling.EXACT, reload, 50)
  local stacks = List(profile.stacks):filter(function(stack)
    return stack.frames[1].name == "brief"
  end)
  lu.assertEquals({ #stacks, stacks[1].objects }, { 1, 50 })
  lu.assertEquals(stacks[1].frames[1].source, "brief.lua")
end

function tests.test_stripped_code_has_no_lines()
  local stripped = load(string.dump(function(f) f() end, true))
  lu.assertEquals(profiling.allocations(stripped, allocate)[1].frames[2].line, 0)
end

function tests.test_counting_and_tracing_work_beside_it()
  local function work() for _ = 1, 100 do allocate() end end
  local alone, calls = ms.count(work), 0
  local tp = ms.tracepoint("call", function() calls = calls + 1 end)
  local usage
  local profile = profiling.of(profiling.EXACT, function() usage = tp:with(ms.count, work) end)
  lu.assertEquals({ usage.insn, calls }, { alone.insn, 101 })
  lu.assertEquals(row(profile, "profiling.allocate").objects, 100)
end

function tests.test_a_callbacks_error_leaves_none_of_its_frames_behind()
  local unprintable = setmetatable({}, { __tostring = function() error(allocate()) end })
  local tp = ms.tracepoint("call", function() tostring(unprintable) end)
  local function nest(depth)
    if depth == 0 then return tp:with(allocate) end
    tostring(setmetatable({}, { __tostring = function() nest(depth - 1) end }))
  end
  local profile = profiling.of({ mode = "alloc", interval = 200 }, function()
    for turn = 1, 9000 do lu.assertFalse((pcall(nest, turn % 90))) end
  end)
  lu.assertEquals(row(profile, "profiling.of").total, profile.total)
end

profiling.run_tests("stacks", tests)
