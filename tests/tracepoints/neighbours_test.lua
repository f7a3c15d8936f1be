-- Tracepoints beside each other, the counters and the program's hooks.
local luaunit = require "luaunit"
local ms = require "moonscope"
local random_program = require "tracepoints.random_program"
local tracing = require "tracepoints.tracing"

local equal = luaunit.assertEquals
local tests = {}

local three_lines = tracing.chunk("local a = 1\nlocal b = 2\nreturn a + b")

-- Line tracepoints a, b and c, of which those in `enabled` are on, in that order, for one run.
local function firing_order(enabled, action)
  local log, all = {}, {}
  for name in ("abc"):gmatch(".") do
    all[name] = ms.tracepoint("line", function(ev)
      log[#log + 1] = name .. ev.line
      if action and log[#log] == "a1" then action(all) end
    end)
  end
  for name in enabled:gmatch(".") do all[name]:enable({ target = three_lines }) end
  three_lines()
  for _, tp in pairs(all) do tp:disable() end
  return table.concat(log, " ")
end

function tests.test_tracepoints_fire_in_the_order_enabled()
  equal(firing_order("cab"), "c1 a1 b1 c2 a2 b2 c3 a3 b3")
  equal(firing_order("aba"), "a1 b1 a2 b2 a3 b3")
end

function tests.test_disabling_takes_effect_at_once()
  equal(firing_order("abc", function(all) all.b:disable() end), "a1 c1 a2 c2 a3 c3")
  equal(firing_order("abc", function(all) all.a:disable() end), "a1 b1 c1 b2 c2 b3 c3")
  equal(firing_order("abc", function(all) for _, tp in pairs(all) do tp:disable() end end), "a1")
end

function tests.test_enabling_takes_effect_from_the_next_event()
  local only = { target = three_lines }
  equal(firing_order("a", function(all) all.b:enable(only) end), "a1 a2 b2 a3 b3")
  equal(firing_order("ab", function(all)
    all.a:disable()
    all.a:enable(only)
  end), "a1 b1 b2 a2 b3 a3")
end

function tests.test_many_tracepoints()
  local log, all, expected = {}, {}, {}
  for index = 1, 300 do
    all[index] = ms.tracepoint("return", function() log[#log + 1] = index end)
    all[index]:enable({ target = three_lines })
    expected[index] = index
  end
  three_lines()
  for _, tp in ipairs(all) do tp:disable() end
  equal(log, expected)
end

function tests.test_events_fire_in_a_callback_only_within_allow_reentry()
  local inner = tracing.chunk("return ...", "@inner.lua")
  local log = {}
  ms.tracepoint("call", "line", "return", function(ev)
    log[#log + 1] = ev.event .. ev.source
    if ev.event ~= "call" or ev.source == "@inner.lua" then return end
    inner()
    coroutine.wrap(inner)()
    local results = { ev:allow_reentry(inner, "a", "b") }
    log[#log + 1] = table.concat(results) .. ev.source
    inner()
  end):with(tracing.chunk("return"))
  equal(log, { "call@subject.lua", "call@inner.lua", "line@inner.lua", "return@inner.lua",
    "ab@subject.lua", "line@subject.lua", "return@subject.lua" })
end

function tests.test_an_error_in_allow_reentry_mutes_the_callback_again()
  local fail, calls = tracing.chunk("error('inner')", "@inner.lua"), {}
  ms.tracepoint("call", function(ev)
    calls[#calls + 1] = ev.source
    if ev.func == fail then return end
    pcall(ev.allow_reentry, ev, fail)
    pcall(fail)
    calls[#calls + 1] = ev.source
  end):with(three_lines)
  equal(calls, { "@subject.lua", "@inner.lua", "@subject.lua" })
end

function tests.test_endless_reentry_is_an_error()
  local tp = ms.tracepoint("call", function(ev) ev:allow_reentry(three_lines) end)
  luaunit.assertErrorMsgContains("overflow", tp.with, tp, three_lines)
  equal(tracing.log("line", "line", "return"), { "1" })
end

local function counts(program)
  local usage, result = ms.count(program)
  return { usage.instructions, usage.insn, usage.bigram, usage.operand, usage.register,
    usage.functions, result }
end

function tests.test_counts_do_not_change()
  for seed = 1, 20 do
    local program = random_program(seed, { tick = tracing.nothing }) -- Both run this function.
    local expected = counts(program)
    for _, callback in ipairs({ tracing.nothing, function() return ms.DISABLE end }) do
      equal(tracing.everything(callback):with(counts, program), expected, seed)
    end
  end
end

function tests.test_counts_do_not_change_when_a_callback_resumes_or_reenters()
  local expected = counts(three_lines)
  local tp = ms.tracepoint("line", function(ev)
    coroutine.wrap(tracing.nothing)()
    ev:allow_reentry(tracing.nothing)
  end)
  equal(tp:with({ target = three_lines }, counts, three_lines), expected)
end

function tests.test_a_callback_may_set_the_hook_of_the_traced_thread()
  local lines = {}
  ms.tracepoint("call", function(ev)
    debug.sethook(ev.thread, function(_, line) lines[#lines + 1] = line end, "l")
  end):with(coroutine.wrap(three_lines))
  luaunit.assertStrMatches(table.concat(lines), "1?23")
end

function tests.test_a_hook_may_switch_a_tracepoint()
  local tp, take = tracing.logger("line", "line")
  local thread = coroutine.create(three_lines)
  debug.sethook(thread, function(_, line)
    if line == 1 then tp:enable({ target = three_lines }) end
  end, "l")
  coroutine.resume(thread)
  tp:disable()
  luaunit.assertStrMatches(table.concat(take()), "1?23")
end

-- The finalizers have the only BXORs, and the callbacks the only BANDs.
function tests.test_finalizers_count_wherever_a_callback_sets_them_off()
  local event
  local function collect(finalizer)
    setmetatable({}, { __gc = finalizer })
    collectgarbage()
    return #arg & 1
  end
  local function finalize() return #arg ~ 1 end
  local function reenter_and_finalize()
    event:allow_reentry(function() return #arg & 1 end)
    finalize()
  end
  for name, work in pairs({
    plain = function() collect(finalize) end,
    in_reentry = function() event:allow_reentry(collect, finalize) end,
    reentering = function() collect(reenter_and_finalize) end,
  }) do
    local tp = ms.tracepoint("call", function(ev) event = ev work() end)
    tp:enable({ target = tracing.nothing })
    local insn = ms.count(tracing.nothing).insn
    tp:disable()
    equal({ insn.BXORK, insn.BANDK }, { 1 }, name)
  end
end

tracing.run("neighbours", tests)
