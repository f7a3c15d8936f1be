-- The module's counters. Expected counts are worked out by hand from `luac -l`.
local lu = require "luaunit"
local ms = require "moonscope"

local KINDS = { "INSN", "OPERAND", "REGISTER" }
local function switch(kind, verb) return ms["USAGE_ANALYSIS_" .. kind .. "_" .. verb] end
local function all(verb)
  for _, kind in ipairs(KINDS) do switch(kind, verb)() end
end

-- GETFIELD R1 R0 "x"; ADDI R1 R1 1; (MMBINI); RETURN1 R1
local function next_x(point) return point.x + 1 end

local function row_named(usage, name)
  for _, row in ipairs(usage.functions) do
    if row.name == name then return row end
  end
end

local tests = {}

function tests.tearDown()
  all("STOP")
  all("CLEAR")
end

function tests.test_an_empty_function_is_one_instruction()
  lu.assertEquals(ms.count(function() end).insn, { RETURN0 = 1 })
end

function tests.test_count_gives_every_figure_and_the_results()
  local usage, result = ms.count(next_x, { x = 1 })
  lu.assertEquals(result, 2)
  lu.assertEquals(usage.instructions, 3)
  lu.assertEquals(usage.bigram, { GETFIELD = { ADDI = 1 }, ADDI = { RETURN1 = 1 } })
  lu.assertEquals(usage.operand.GETFIELD, { A = { R1 = 1 }, B = { R0 = 1 }, C = { ['"x"'] = 1 } })
  lu.assertEquals(usage.register, { [0] = { get = 1 }, [1] = { get = 2, set = 2 } })
  lu.assertEquals(usage.functions, {
    { name = "next_x", source = "runtime/counters_test.lua", line = 12,
      calls = 1, instructions = 3 },
  })
  lu.assertStrContains(tostring(usage), "GETFIELD")
end

function tests.test_count_passes_any_number_of_values()
  lu.assertEquals(select("#", ms.count(function() return nil, nil end)), 3)
  lu.assertEquals(select("#", ms.count(string.byte, ("x"):rep(5000), 1, -1)), 5001)
  lu.assertEquals(select(2, ms.count(setmetatable({}, { __call = rawlen }))), 0)
end

function tests.test_count_sets_off_no_finalizer_of_its_own_accord()
  local finalized, meta, function_that_does_nothing = 0, {}, function() end
  function meta.__gc() finalized = finalized + 1 end
  for _ = 1, 5000 do
    setmetatable({}, meta)
    lu.assertEquals(ms.count(function_that_does_nothing).instructions, 1)
  end
  lu.assertTrue(finalized > 0)
end

function tests.test_counts_nest()
  local inner
  local outer = ms.count(function()
    next_x({ x = 1 })
    inner = ms.count(next_x, { x = 1 })
  end)
  lu.assertEquals(inner.instructions, 3)
  lu.assertEquals(row_named(outer, "next_x").instructions, 6)
end

function tests.test_count_ignores_the_switches_and_leaves_them_alone()
  lu.assertEquals(ms.count(next_x, { x = 1 }).instructions, 3)
  lu.assertEquals(ms.usage().instructions, 0)
  local usage = ms.count(function()
    all("START")
    all("CLEAR")
    all("STOP")
    next_x({ x = 1 })
  end)
  lu.assertEquals(row_named(usage, "next_x").calls, 1)
  lu.assertNil(row_named(ms.usage(), "next_x"))
end

function tests.test_count_pauses_while_suspended_but_follows_what_it_resumes()
  local co = coroutine.wrap(function()
    return ms.count(function()
      coroutine.wrap(next_x)({ x = 1 })
      coroutine.yield()
    end)
  end)
  co()
  lu.assertFalse(ms.instrumented())
  next_x({ x = 1 })
  lu.assertEquals(row_named(co(), "next_x").calls, 1)
end

function tests.test_count_lets_errors_through_with_their_traceback()
  local function thrower() error("boom") end
  local _, traceback = xpcall(ms.count, debug.traceback, function() thrower() end)
  lu.assertStrContains(traceback, "boom")
  lu.assertStrContains(traceback, "thrower")
  lu.assertFalse(ms.instrumented())
end

function tests.test_a_count_ends_with_its_coroutine()
  local failed = coroutine.create(ms.count)
  lu.assertFalse((coroutine.resume(failed, error)))
  lu.assertFalse(ms.instrumented())
  local closed = coroutine.create(ms.count)
  coroutine.resume(closed, coroutine.yield)
  lu.assertTrue(coroutine.close(closed))
  coroutine.resume(coroutine.create(ms.count), coroutine.yield)
  collectgarbage()
  lu.assertFalse(ms.instrumented())
end

function tests.test_switches_are_independent()
  local filled_by = { INSN = "insn", OPERAND = "operand", REGISTER = "register" }
  for _, kind in ipairs(KINDS) do
    switch(kind, "START")()
    switch(kind, "START")()
    for _, other in ipairs(KINDS) do lu.assertEquals(switch(other, "RUNNING")(), other == kind) end
    switch(kind, "STOP")()
    lu.assertFalse(switch(kind, "RUNNING")())
    local usage = ms.usage()
    for other, field in pairs(filled_by) do
      lu.assertEquals(next(usage[field]) ~= nil, other == kind)
    end
    switch(kind, "CLEAR")()
  end
end

function tests.test_clear_wipes_one_kind_and_leaves_its_switch_on()
  all("START")
  next_x({ x = 1 })
  ms.USAGE_ANALYSIS_INSN_CLEAR()
  local usage = ms.usage()
  lu.assertTrue(ms.USAGE_ANALYSIS_INSN_RUNNING())
  lu.assertNil(usage.insn.ADDI)
  lu.assertEquals(usage.operand.GETFIELD.C['"x"'], 1)
end

function tests.test_each_kind_keeps_what_was_counted_since_its_own_clear()
  all("START")
  for _, kind in ipairs({ "INSN", "OPERAND", "INSN" }) do
    next_x({ x = 1 })
    switch(kind, "CLEAR")()
  end
  next_x({ x = 1 })
  local usage = ms.usage()
  lu.assertEquals({ row_named(usage, "next_x").calls, usage.operand.GETFIELD.C['"x"'] }, { 1, 2 })
end

function tests.test_a_function_that_was_only_traced_before_is_counted()
  local fresh = load("local t = ... return t.traced_first")
  ms.tracepoint("line", function() end):with(fresh, {})
  lu.assertEquals(ms.count(fresh, {}).operand.GETFIELD.C, { ['"traced_first"'] = 1 })
end

function tests.test_counts_outlive_functions_and_sum_over_loads()
  ms.USAGE_ANALYSIS_INSN_START()
  for _ = 1, 5 do
    load("return 1", "=same")()
    collectgarbage()
  end
  load("return 2", "=same")()
  ms.USAGE_ANALYSIS_INSN_STOP()
  local calls = {}
  for _, row in ipairs(ms.usage().functions) do
    if row.source == "same" then calls[#calls + 1] = row.calls end
  end
  lu.assertEquals(calls, { 5, 1 })
end

function tests.test_counting_allocates_nothing_on_the_lua_heap()
  local point, fresh = { x = 1 }, load("return 1 + ...")
  collectgarbage("stop")
  all("STOP")
  local before = collectgarbage("count")
  all("START")
  next_x(point)
  fresh(1)
  all("STOP")
  local after = collectgarbage("count")
  collectgarbage("restart")
  lu.assertEquals(after, before)
end

function tests.test_wrong_arguments_are_ordinary_argument_errors()
  lu.assertErrorMsgContains("bad argument #1 to 'count' (function expected, got no value)",
    function() ms.count() end)
  lu.assertErrorMsgContains("(function expected, got table)", ms.count, {})
  lu.assertErrorMsgContains("(string expected, got nil)", ms.save, nil)
  lu.assertErrorMsgContains("zero byte", ms.save, "a\0b")
  lu.assertErrorMsgContains("cannot save /no/such/folder/x: No such file or directory", ms.save,
    "/no/such/folder/x")
  lu.assertFalse(ms.instrumented())
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "counters", tests } }), true)
