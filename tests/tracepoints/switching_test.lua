-- A tracepoint never sticks.
local luaunit = require "luaunit"
local ms = require "moonscope"
local shell = require "support.shell"
local tracing = require "tracepoints.tracing"

local equal, nothing = luaunit.assertEquals, tracing.nothing
local tests = {}

local function new()
  local fired = false
  local tp = ms.tracepoint("call", function() fired = true end)
  return tp, function(expected)
    fired = false
    nothing()
    equal({ fired, tp:enabled(), ms.instrumented() }, { expected, expected, expected })
  end
end

function tests.test_100000_random_sequences_agree_with_the_model()
  local run = shell.run({ shell.moonscope_lua, "tracepoints/model.lua", 1, 100000 })
  equal({ run.status, run.stderr }, { 0, "" })
  local kinds = 0
  for name, count in run.stdout:gmatch("(%a+)\t(%d+)") do
    kinds = kinds + 1
    luaunit.assertTrue(tonumber(count) > 10000, name)
  end
  equal(kinds, 14)
end

function tests.test_ruby_sequence_enable_then_block_then_one_disable()
  local tp, assert_on = new()
  tp:enable()
  tp:with(assert_on, true)
  assert_on(true)
  tp:disable()
  assert_on(false)
end

function tests.test_ruby_sequence_failed_targeted_enable_inside_a_block()
  local tp, assert_on = new()
  tp:with(function()
    luaunit.assertFalse(pcall(tp.enable, tp, { target = print }))
    assert_on(true)
  end)
  assert_on(false)
  luaunit.assertFalse(pcall(tp.with, tp, tp.enable, tp, { target = print }))
  assert_on(false)
end

function tests.test_blocks_pass_arguments_and_results()
  local tp = new()
  for _, method in ipairs({ "with", "without" }) do
    equal(table.pack(tp[method](tp, table.unpack, { 1, nil, 3 }, 1, 4)), { 1, nil, 3, n = 4 })
    local resume = coroutine.wrap(tp[method])
    equal({ resume(tp, coroutine.yield, 1, 2) }, { 1, 2 })
    equal({ resume(3, 4) }, { 3, 4 })
  end
end

function tests.test_an_error_keeps_its_traceback_through_a_block()
  local tp = new()
  local fail = tracing.chunk("local function inner() error('deep') end\ninner()")
  for _, method in ipairs({ "with", "without" }) do
    local _, traceback = xpcall(tp[method], debug.traceback, tp, fail)
    luaunit.assertStrContains(traceback, "subject.lua:1: in local 'inner'\n\tsubject.lua:2:")
  end
end

function tests.test_a_failed_block_lasts_until_its_close_variables_are_closed()
  local tp = new()
  local function protect_in_coroutine(...) return coroutine.wrap(pcall)(...) end
  for _, protect in ipairs({ pcall, protect_in_coroutine }) do
    local seen = {}
    local watcher = setmetatable({}, { __close = function() seen[#seen + 1] = tp:enabled() end })
    protect(function()
      local _ <close> = watcher
      tp:with(function()
        local _ <close> = watcher
        error("failed")
      end)
    end)
    equal(seen, { true, false })
  end
end

function tests.test_a_block_goes_after_a_stack_overflow()
  local tp, assert_on = new()
  local function recurse() return 1 + tp:with(recurse) end
  luaunit.assertErrorMsgContains("stack overflow", recurse)
  assert_on(false)
end

function tests.test_a_block_that_filters_on_its_own_coroutine_goes_when_that_is_abandoned()
  local tp = new()
  coroutine.wrap(function() tp:with({ thread = coroutine.running() }, coroutine.yield) end)()
  luaunit.assertTrue(tp:enabled())
  collectgarbage()
  collectgarbage()
  luaunit.assertFalse(tp:disable())
end

function tests.test_a_block_whose_callback_holds_its_coroutine_goes_when_that_is_abandoned()
  tracing.assert_prints([[
    coroutine.wrap(function()
      local thread = coroutine.running()
      ms.tracepoint("line", function() return thread end):with(coroutine.yield)
    end)()
    collectgarbage()
    collectgarbage()
    print(ms.instrumented())]], "false\n")
end

function tests.test_an_enabled_tracepoint_is_not_collected_and_a_disabled_one_is()
  local weak = setmetatable({ (new()), (new()) }, { __mode = "v" })
  weak[1]:enable()
  collectgarbage()
  equal({ weak[1]:disable(), weak[2] }, { true })
  collectgarbage()
  equal(weak, {})
end

function tests.test_compare_returns_its_figures_and_leaves_the_setting_alone()
  local work = tracing.chunk("for _ = 1, ... do\nlocal _ = 1\nend")
  local tp, take = tracing.logger("line", "source", ms.DISABLE)
  tp:enable({ source = "subject.lua" })
  local result = ms.compare(tp, work, 10)
  equal(result.events, 3) -- each line once, since it is rearmed before each call
  for _, field in ipairs({ "untraced", "traced", "after", "ratio", "ns_per_event" }) do
    luaunit.assertIsNumber(result[field], field)
  end
  luaunit.assertAlmostEquals(result.ratio, result.traced / result.untraced, 1e-9)
  for _, word in ipairs({ "untraced", "traced", "after" }) do
    luaunit.assertStrContains(tostring(result), word)
  end
  take()
  tp:rearm()
  work(0)
  luaunit.assertTrue(tp:disable())
  equal(take(), { "@subject.lua", "@subject.lua" })
end

function tests.test_compare_lets_an_error_through_in_each_phase()
  local tp, assert_on = new()
  for failing = 1, 8 do
    local calls = 0
    luaunit.assertErrorMsgEquals("failed", ms.compare, tp, function()
      calls = calls + 1
      if calls == failing then error("failed", 0) end
    end)
    assert_on(false)
  end
end

tracing.run("switching", tests)
