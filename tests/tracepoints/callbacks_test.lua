-- Whatever a callback does, the program stays sound.
local luaunit = require "luaunit"
local ms = require "moonscope"
local random_program = require "tracepoints.random_program"
local tracing = require "tracepoints.tracing"

local equal, assert_prints = luaunit.assertEquals, tracing.assert_prints
local tests = {}

-- Fires every event, and keeps fresh objects in registers, varargs and results while it does.
local BUSY = [[
  local closer = setmetatable({}, { __close = function() end })
  local function pass(...) local _ <close> = closer return ... end
  local function tail(a, ...) return pass({ a[1] .. "t" }, ...) end
  local resume = coroutine.wrap(function(a)
    local b = coroutine.yield(tail(a, { "v" }))
    return table.unpack({ b, { "r" } })
  end)
  local t, v = resume({ "a" })
  local b, r = resume({ "b" })
  local _, e = pcall(function() local _ <close> = closer error({ "e" }) end)
  local _, f = coroutine.resume(coroutine.create(function() error({ "f" }) end))
  local closed = coroutine.create(function() local _ <close> = closer coroutine.yield() end)
  coroutine.resume(closed) coroutine.close(closed)
  local list = { pass(t, v, b, r, e, f, assert(load("return { 'l' }"))()) }
  for i, item in ipairs(list) do if i > 0 then list[i] = item[1] end end
  return table.concat(list)]]
local busy, BUSY_RESULT = tracing.chunk(BUSY), "atvbrefl"

local function assert_harmless(action)
  local seen = {}
  local tp = tracing.everything(function(ev)
    action(ev)
    seen[ev.event] = { ev.source, ev.line, ev.name, ev.func, ev.error, ev:locals(), ev:traceback(),
      { ev:arguments() }, { ev:results() } }
  end)
  equal(tp:with(busy), BUSY_RESULT)
  for _, event in ipairs(tracing.EVENTS) do luaunit.assertNotNil(seen[event], event) end
end

function tests.test_collecting()
  for _, mode in ipairs({ "generational", "incremental" }) do
    collectgarbage(mode)
    assert_harmless(function() collectgarbage() end)
    assert_harmless(function() collectgarbage("step") end)
  end
end

function tests.test_collecting_in_random_programs()
  for seed = 1, 6 do
    collectgarbage(seed % 2 == 0 and "incremental" or "generational")
    local program = random_program(seed)
    equal(tracing.everything(function() collectgarbage("step") end):with(program), program())
  end
end

function tests.test_growing_both_stacks()
  local function recurse(n) return n > 0 and 1 + recurse(n - 1) or 0 end
  assert_harmless(function(ev)
    recurse(300)
    debug.getinfo(ev.thread, 0, "fL")
    collectgarbage()
  end)
end

function tests.test_the_debug_library_does_not_use_up_the_traced_stack()
  local function growth(rounds)
    local before = collectgarbage("count")
    while rounds > 0 do rounds = rounds - 1 end
    return collectgarbage("count") - before
  end
  local tp = ms.tracepoint("line", function(ev) debug.getlocal(ev.thread, 0, 1) end)
  collectgarbage("stop")
  local kilobytes = tp:with(coroutine.wrap(growth), 100000)
  collectgarbage("restart")
  luaunit.assertAlmostEquals(kilobytes, 0, 16)
end

function tests.test_overflowing_the_stack()
  local function recurse() return (("x"):gsub(".", recurse)) end
  local tp = ms.tracepoint("call", recurse)
  luaunit.assertErrorMsgContains("stack overflow", tp.with, tp, tracing.nothing)
  assert_harmless(tracing.nothing)
end

function tests.test_loading_code()
  local loads = 0
  assert_harmless(function()
    loads = loads + 1
    assert(load("return " .. loads)() == loads and load(BUSY, "@subject.lua")() == BUSY_RESULT)
  end)
end

function tests.test_resuming_and_closing_other_coroutines()
  assert_harmless(function()
    local thread = coroutine.create(function() pcall(coroutine.yield) end)
    assert(coroutine.resume(thread) and coroutine.close(thread))
  end)
end

for _, action in ipairs({ "resume", "close" }) do
  for _, event in ipairs(tracing.EVENTS) do
    tests[("test_trying_to_%s_the_traced_thread_on_%s"):format(action, event)] = function()
      assert_prints(([[
        local tp = ms.tracepoint(%q, function(ev) pcall(coroutine.%s, ev.thread) end)
        print(tp:with(load(%q)))]]):format(event, action, BUSY), BUSY_RESULT .. "\n")
    end
  end

  tests[("test_trying_to_%s_the_callbacks_own_thread"):format(action)] = function()
    assert_prints(([[
      local kept
      local tp = ms.tracepoint("line", function() kept = coroutine.running() end)
      tp:with(load "return")
      pcall(coroutine.%s, kept)
      print(tp:with(load(%q)))]]):format(action, BUSY), BUSY_RESULT .. "\n")
  end
end

function tests.test_yielding_is_refused()
  local tp = ms.tracepoint("line", function() coroutine.yield() end)
  local thread = coroutine.create(tp.with)
  local ok, message = coroutine.resume(thread, tp, tracing.nothing)
  equal({ ok, coroutine.status(thread) }, { false, "dead" })
  luaunit.assertStrMatches(message, ".*callback.*")
  luaunit.assertStrContains(message, "yield")
end

function tests.test_a_kept_event_raises_an_error()
  local kept
  ms.tracepoint("line", function(ev) kept = ev end):with(tracing.nothing)
  for _, field in ipairs({ "event", "line", "source", "func", "name", "thread" }) do
    luaunit.assertErrorMsgContains("callback", function() return kept[field] end)
  end
  for _, method in ipairs({ "locals", "traceback", "arguments", "results", "allow_reentry" }) do
    luaunit.assertErrorMsgContains("callback", function() kept[method](kept, print) end)
  end
end

for _, event in ipairs({ "line", "call", "return", "c_call", "c_return", "coroutine_begin", "yield",
  "resume", "instruction", "branch" }) do
  tests["test_an_error_on_" .. event .. "_goes_into_the_traced_code"] = function()
    local failure, raised = {}, 0
    local tp = ms.tracepoint(event, function()
      raised = raised + 1
      error(failure)
    end)
    for round = 1, 2 do
      local thread = coroutine.create(function() if coroutine.yield() then return end end)
      tp:enable({ thread = thread })
      local ok, result = true, nil
      while ok do ok, result = coroutine.resume(thread) end
      equal({ tp:disable(), result == failure, raised }, { true, true, round })
    end
  end
end

function tests.test_an_error_on_load_is_that_loads_error()
  local tp = ms.tracepoint("load", function() error("refused", 0) end)
  equal({ tp:with(load, "return") }, { nil, "refused" })
end

for name, event in pairs({ error = "error", catch = "catch", coroutine_end = "coroutine_end",
  failed_return = "return", failed_c_return = "c_return" }) do
  tests["test_an_error_on_" .. name .. "_is_a_warning"] = function()
    local run = tracing.script(([[
      local tp = ms.tracepoint(%q, function(ev)
        if ev.reason ~= "return" then error("from the callback") end
      end)
      print(tp:with(coroutine.resume, coroutine.create(function() error("own", 0) end)))
    ]]):format(event))
    equal({ run.stdout, run.status }, { "false\town\n", 0 })
    luaunit.assertStrMatches(run.stderr, "Lua warning: [^\n]*from the callback[^\n]*\n")
  end
end

function tests.test_an_error_at_any_event_leaves_calls_balanced_and_events_on()
  local nth, remaining, open = 0, -1, 0
  local auditor = tracing.new("call return c_call c_return", function(ev)
    open = open + (ev.reason and -1 or 1)
  end)
  local saboteur = tracing.everything(function()
    remaining = remaining - 1
    if remaining == 0 then error("sabotage") end
  end)
  local orders = { { auditor, saboteur }, { saboteur, auditor } }
  local simple = tracing.chunk([[
    local closer = setmetatable({}, { __close = function() end })
    local function pass(...) local _ <close> = closer return ... end
    local function tail(a) if a then return pass(a) end end
    pcall(function() local _ <close> = closer tail(1) error("own") end)
    return math.abs(tail(1))]])
  repeat
    nth = nth + 1
    for _, order in ipairs(orders) do
      remaining = nth
      pcall(order[1].with, order[1], pcall, order[2].with, order[2], simple)
      equal(open, 0, nth)
    end
  until remaining > 0
  luaunit.assertTrue(nth > 50)
end

function tests.test_dropping_the_last_reference_to_itself()
  for _, event in ipairs(tracing.EVENTS) do
    local holder, fired = {}, 0
    holder.tp = ms.tracepoint(event, function(ev)
      holder.tp:disable()
      holder.tp = nil
      collectgarbage()
      collectgarbage()
      fired = fired + (ev.event == event and 1 or 0)
      return ms.DISABLE
    end)
    holder.tp:enable()
    equal({ busy(), fired }, { BUSY_RESULT, 1 }, event)
  end
end

function tests.test_opening_blocks_and_counts()
  local other = tracing.everything(tracing.nothing)
  assert_harmless(function()
    other:with(tracing.nothing)
    pcall(other.with, other, error)
    ms.count(tracing.nothing)
  end)
end

for _, event in ipairs(tracing.EVENTS) do
  tests["test_exiting_on_" .. event] = function()
    for _, close in ipairs({ "false", "true" }) do
      equal(tracing.script(([[
        Kept = setmetatable({}, { __gc = function() io.write("closed") end })
        local _ <close> = setmetatable({}, { __close = function() end })
        ms.tracepoint(%q, function() os.exit(7, %s) end):with(load(%q))]])
        :format(event, close, BUSY)),
        { status = 7, stderr = "", stdout = close == "true" and "closed" or "" })
    end
  end
end

function tests.test_closing_the_state_with_tracepoints_on_and_blocks_open()
  assert_prints([[
    local function new() return ms.tracepoint(function() end) end
    new():enable()
    Suspended = coroutine.wrap(function() new():with(coroutine.yield) end)
    Suspended()
    new():with(function() print("closing") os.exit(0, true) end)]], "closing\n")
end

function tests.test_tracepoints_made_in_finalizers()
  assert_prints([[
    local tp
    setmetatable({}, { __gc = function()
      tp = ms.tracepoint("call", function(ev) print(ev.source) end)
      tp:enable()
    end })
    collectgarbage()
    load("return", "=after")()
    tp:disable()
    Last = setmetatable({}, { __gc = function()
      local late = ms.tracepoint(print)
      late:enable({ source = "*" })
      late:with(print, "closing")
    end })]], "=after\nclosing\n")
end

function tests.test_a_tracepoint_that_a_finalizer_enables_stays_enabled()
  assert_prints([[
    setmetatable({ ms.tracepoint("call", function(ev) print(ev.source) end) },
      { __gc = function(holder) holder[1]:enable() end })
    for _ = 1, 3 do collectgarbage() end
    load("return", "=after")()]], "=after\n")
end

-- An error in a callback on `error` is only a warning, and takes another way out.
function tests.test_a_hook_that_raises_in_a_callback_leaves_later_ones_whole()
  for _, event in ipairs({ "call", "error" }) do
    local run = tracing.script(([[
      local guarded = ms.tracepoint(%q, function()
        debug.sethook(function() error("too slow") end, "", 100)
        while true do end
      end)
      print((pcall(guarded.with, guarded, function() error("plain") end)))
      local function inner() end
      ms.tracepoint("call", function(ev)
        if ev.func == inner then return print("re-entered") end
        ev:allow_reentry(inner)
        debug.sethook(function() print("hooked") debug.sethook() end, "", 100)
        for _ = 1, 200 do end
      end):with(function() end)]]):format(event))
    equal({ run.stdout, run.status }, { "false\nre-entered\nhooked\n", 0 })
    equal(run.stderr:find("too slow") ~= nil, event == "error")
  end
end

-- Lua's assertions, in the sanitized build, catch a frame that stays larger afterwards.
function tests.test_a_callback_may_make_room_on_the_traced_thread()
  assert_prints([[
    local function f()
      local a = 1
      return a
    end
    print(ms.tracepoint("line", "return", function(ev)
      if ev.event == "line" then coroutine.resume(ev.thread, table.unpack({}, 1, 500)) end
    end):with(f))]], "1\n")
end

tracing.run("callbacks", tests)
