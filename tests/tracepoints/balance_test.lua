-- Each call that a tracepoint saw gets one return, and no other return fires.
local luaunit = require "luaunit"
local ms = require "moonscope"
local random_program = require "tracepoints.random_program"
local tracing = require "tracepoints.tracing"

local equal = luaunit.assertEquals
local tests = {}

local OPENERS = { ["return"] = "call", c_return = "c_call", coroutine_end = "coroutine_begin" }

-- A tracepoint that keeps a stack for each coroutine, and a function that checks them at the end.
local function auditor()
  local stacks, faults, calls = {}, {}, 0
  local tp = tracing.new("call return c_call c_return coroutine_begin coroutine_end", function(ev)
    local event, thread = ev.event, ev.thread
    local stack = stacks[thread] or {}
    stacks[thread] = stack
    if not OPENERS[event] then
      calls = calls + 1
      stack[#stack + 1] = event
      stack[#stack + 1] = event ~= "coroutine_begin" and ev.func
    elseif table.remove(stack) ~= (ev.func or false) or table.remove(stack) ~= OPENERS[event] then
      faults[#faults + 1] = ("%s of %s"):format(event, ev.name)
    end
  end)
  return tp, function(label)
    for thread, stack in pairs(stacks) do
      if stack[1] and coroutine.status(thread) ~= "suspended" then
        faults[#faults + 1] = #stack // 2 .. " left open"
      end
    end
    equal(faults[1], nil, label)
    return calls
  end
end

local function assert_balanced(f, label)
  local tp, check = auditor()
  local results = { tp:with(f) }
  local calls = check(label)
  luaunit.assertTrue(calls > 0)
  return calls, table.unpack(results)
end

function tests.test_random_programs()
  for seed = 1, 100 do
    local program = random_program(seed)
    equal(select(2, assert_balanced(program, seed)), program())
  end
end

function tests.test_random_programs_while_other_instruments_come_and_go()
  local other = tracing.everything(tracing.nothing)
  for seed = 101, 150 do
    local ticks = seed
    assert_balanced(random_program(seed, { tick = function()
      ticks = ticks + 1
      if ticks % 3 == 0 then other:enable() else other:disable() end
    end }), seed)
    other:disable()
  end
end

function tests.test_programs_full_of_errors_yields_and_hooks()
  local quiet = setmetatable({ print = tracing.nothing }, { __index = _G })
  for _, name in ipairs({ "errors", "yields", "hooks" }) do
    assert_balanced(assert(loadfile("oracle/programs/" .. name .. ".lua", "t", quiet)), name)
  end
end

function tests.test_lua_stack_overflow()
  local recurse = tracing.chunk("local f = ... local " .. ("_, "):rep(150) .. "_ return 1 + f(f)")
  for _, protect in ipairs({
    function() return pcall(recurse, recurse) end,
    function() return xpcall(recurse, function() return recurse(recurse) end, recurse) end,
    function() return coroutine.resume(coroutine.create(recurse), recurse) end,
  }) do
    local calls, ok = assert_balanced(protect)
    equal({ calls > 5000, ok }, { true, false })
  end
end

function tests.test_c_stack_overflow()
  local function substitute() return (("x"):gsub(".", substitute)) end
  local function resume() return coroutine.wrap(resume)() end
  local object = setmetatable({}, { __index = function(self, key) return self[key] end })
  for _, recurse in ipairs({ substitute, resume, function() return object.field end }) do
    local _, ok, message = assert_balanced(function() return pcall(recurse) end)
    equal({ ok, message:match("stack overflow") }, { false, "stack overflow" })
  end
end

-- The calls and returns within a chunk, whose functions are one line each.
local function lines_of_calls(text)
  local log = tracing.log("call return", "event line reason", text)
  return table.concat(log, ", "):match("^call, (.*), return %d return$")
end

function tests.test_tail_calls()
  equal(lines_of_calls([[
    local function last() return math.abs(1) end
    local function middle(...) return last(...) end
    local function first() return middle(1) end
    first()]]), "call 3, return 3 tail, call 2, return 2 tail, call 1, return 1 return")
end

function tests.test_a_tail_call_that_fails_is_an_error()
  equal(lines_of_calls("pcall(function() return (nil)() end)"), "call 1, return 1 error")
end

function tests.test_a_function_returns_after_its_close_variables()
  equal(lines_of_calls([[
    local closer = setmetatable({}, { __close = function() end })
    local function f() local _ <close> = closer return 1 end
    f()]]), "call 2, call 1, return 1 return, return 2 return")
end

function tests.test_a_close_variable_that_fails_on_return()
  equal(lines_of_calls([[
    local closer = setmetatable({}, { __close = function() error("late") end })
    local function f() local _ <close> = closer return 1 end
    pcall(f)]]), "call 2, call 1, return 1 error, return 2 error")
end

function tests.test_a_close_variable_that_yields_on_return()
  equal(lines_of_calls([[
    local closer = setmetatable({}, { __close = function() coroutine.yield() end })
    local resume = coroutine.wrap(function() local _ <close> = closer return 1 end)
    resume() resume()]]), "call 2, call 1, return 1 return, return 2 return")
end

function tests.test_closing_a_coroutine()
  equal(lines_of_calls([[
    local function inner() coroutine.yield() end
    local thread = coroutine.create(function() inner() end)
    coroutine.resume(thread)
    coroutine.close(thread)]]), "call 2, call 1, return 1 close, return 2 close")
end

function tests.test_a_fatal_error_ends_calls_at_once_and_only_once()
  equal(lines_of_calls([[
    local function mark() end
    local thread = coroutine.create(function() error("fatal") end)
    coroutine.resume(thread)
    mark()
    coroutine.close(thread)]]), "call 2, return 2 error, call 1, return 1 return")
end

function tests.test_close_variables_that_fail_or_yield_during_unwinding()
  for _, action in ipairs({ tracing.nothing, error, coroutine.yield }) do
    local closer = setmetatable({}, { __close = function() action("closing") end })
    for _, ending in ipairs({ error, coroutine.yield }) do
      local function body()
        local _ <close> = closer
        local _ <close> = closer
        ending("ending")
      end
      for resumes = 1, 4 do
        for _, protect in ipairs({ pcall, function(f) f() end }) do
          assert_balanced(function()
            local thread = coroutine.create(protect)
            for _ = 1, resumes do coroutine.resume(thread, body) end
            coroutine.close(thread)
          end)
        end
      end
    end
  end
end

function tests.test_calls_that_began_earlier_have_no_return()
  local tp, take = tracing.logger("return", "line")
  tracing.chunk([[
    local tp = ...
    local function seen() end
    local function unseen() tp:enable() seen() end
    unseen()
    tp:disable()]])(tp)
  equal(take(), { "2" })
end

function tests.test_enabling_again_keeps_the_open_calls()
  local ended = {}
  local watcher = ms.tracepoint("return", function(ev) ended[#ended + 1] = ev.func end)
  local function enables() watcher:enable() end
  watcher:enable()
  enables()
  watcher:disable()
  equal(ended, { enables })
end

function tests.test_a_coroutine_that_was_suspended_earlier()
  local resume = coroutine.wrap(tracing.chunk([[
    local function leaf() end
    for _ = 1, 2 do coroutine.yield()
      leaf() end]]))
  resume()
  local tp, take = tracing.logger("call return line", "event line")
  tp:with(resume)
  equal(take(), { "line 3", "call 1", "line 1", "return 1", "line 2", "line 2" })
end

tracing.run("balance", tests)
