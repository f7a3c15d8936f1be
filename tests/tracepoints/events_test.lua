-- Each event and each field.
local luaunit = require "luaunit"
local ms = require "moonscope"
local tracing = require "tracepoints.tracing"

local equal, log = luaunit.assertEquals, tracing.log
local tests = {}

function tests.test_the_default_events_are_all_but_instruction_and_branch()
  local seen = {}
  for _, event in ipairs(log("", "event", [[
    local resume = coroutine.wrap(function() if pcall(error) then return end coroutine.yield() end)
    resume() resume() load("")]])) do
    seen[event] = true
  end
  for _, event in ipairs(tracing.EVENTS) do
    equal(seen[event] or false, event ~= "instruction" and event ~= "branch", event)
  end
end

function tests.test_arguments_and_results()
  equal(log("call return c_call c_return", "event arguments results", [[
    local function fixed(a, b) return b, a, nil end
    local function vararg(a, ...) return ... end
    local function one() return 1 end
    fixed(1) fixed(1, 2, 3) vararg(1, 2, nil) vararg() one()
    select(2, "a", "b")]], "x"), {
    "call x", "call 1 nil", "return nil 1 nil", "call 1 2", "return 2 1 nil", "call 1 2 nil",
    "return 2 nil", "call nil", "return", "call", "return 1", "c_call 2 a b", "c_return b",
    "return",
  })
end

function tests.test_results_survive_close_variables_and_are_absent_otherwise()
  equal(log("return", "line reason results", [[
    local closer = setmetatable({}, { __close = function() end })
    local function f(...) local _ <close> = closer return "kept", ... end
    local function g() return f(2) end
    g()
    pcall(function() error("failed") end)]]),
    { "3 tail", "1 return", "2 return kept 2", "5 error", "5 return" })
end

function tests.test_names_sources_and_lines()
  equal(log("call c_call", "name source line", [[
    local Queue = {}
    function Queue:push() end
    local search, alias = string.find, Queue.push
    alias() search("a", "a")
    local words = ("a"):gmatch(".") words()]]), {
    "main chunk @subject.lua", "Queue:push @subject.lua 2", "string.find =[C]",
    "string.gmatch =[C]", "words =[C]",
  })
end

function tests.test_stripped_code_has_no_lines()
  local stripped = load(string.dump(tracing.chunk("local a = 1\nreturn a"), true))
  local tp, take = tracing.logger("call instruction", "event line")
  tp:with(stripped)
  equal(take(), { "instruction", "call", "instruction", "instruction" })
end

function tests.test_func_and_thread()
  local seen = {}
  local function body() end
  local thread = coroutine.create(body)
  tracing.new("coroutine_begin call line return coroutine_end", function(ev)
    seen[#seen + 1] = { ev.event, ev.thread == thread, ev.func }
  end):with(coroutine.resume, thread)
  equal(seen, { { "coroutine_begin", true, body }, { "call", true, body }, { "line", true, body },
    { "return", true, body }, { "coroutine_end", true } })
end

function tests.test_fields_that_do_not_apply_are_nil()
  equal(log("line call", "event reason error pc opcode taken results", "return"),
    { "call", "line" })
end

function tests.test_locals()
  local seen = {}
  ms.tracepoint("call", "line", function(ev) seen[#seen + 1] = ev:locals() end):with(tracing.chunk(
    "return function(a)\nlocal b = 2\nfor i = 3, 3 do local a = 4\nb = a end end")(), 1)
  equal({ table.unpack(seen, 1, 4) },
    { { a = 1 }, { a = 1 }, { a = 1, b = 2 }, { a = 4, b = 2, i = 3 } })
end

function tests.test_the_traced_stack_is_visible()
  local traceback, line
  ms.tracepoint("error", function(ev)
    traceback, line = ev:traceback(), debug.getinfo(ev.thread, 0, "l").currentline
  end):with(pcall, tracing.chunk("local function f() return 1 + {} end\nf()"))
  luaunit.assertStrContains(traceback, "subject.lua:1: in local 'f'\n\tsubject.lua:2: in main")
  equal(line, 1)
end

function tests.test_error_comes_before_the_handler_and_catch_after_close_variables()
  equal(log("error catch call", "event line error", [[
    local closer = setmetatable({}, { __close = function() end })
    local function handler(message) return message .. "!" end
    local function fail() local _ <close> = closer
      error("raised", 0) end
    xpcall(fail, handler)]]),
    { "call", "call 3", "error 4 raised", "call 2", "call 1", "catch 5 raised!" })
end

function tests.test_errors_in_a_coroutine()
  equal(log("error catch coroutine_end", "event line error reason", [[
    local function fail() error(42) end
    coroutine.resume(coroutine.create(fail))
    pcall(function() coroutine.wrap(fail)()
    end)
    coroutine.wrap(function() pcall(fail) end)()]]), {
    "error 1 42", "coroutine_end error", "catch 2 42",
    "error 1 42", "coroutine_end error", "catch 3 42", "error 3 42", "catch 3 42",
    "error 1 42", "catch 5 42", "coroutine_end return",
  })
end

function tests.test_an_error_that_a_close_variable_replaces()
  equal(log("error catch", "event error", [[
    local closer = setmetatable({}, { __close = function() error("second", 0) end })
    pcall(function() local _ <close> = closer error("first", 0) end)]]),
    { "error first", "error second", "catch second" })
end

function tests.test_an_error_in_closing_a_coroutine_has_its_catch()
  for _, ending in ipairs({ coroutine.yield, error }) do
    local thread = coroutine.create(tracing.chunk([[
      local _ <close> = setmetatable({}, { __close = function() error("closing", 0) end });
      (...)()]]))
    coroutine.resume(thread, ending)
    equal(log("error catch", "event error", "coroutine.close(...)", thread),
      { "error closing", "catch closing" })
  end
end

function tests.test_coroutine_events()
  equal(log("coroutine_begin coroutine_end resume yield", "event line reason", [[
    local function body()
      coroutine.yield()
      pcall(table.sort, { 1, 2 }, coroutine.yield)
      coroutine.yield()
    end
    local finished, closed = coroutine.create(body), coroutine.create(body)
    for _ = 1, 4 do coroutine.resume(finished) end
    coroutine.resume(closed) coroutine.close(closed) coroutine.close(closed)
    coroutine.close(finished) coroutine.close(coroutine.create(body))]]), {
    "coroutine_begin 1", "yield 2", "resume 2", "yield 4", "resume 4", "coroutine_end return",
    "coroutine_begin 1", "yield 2", "coroutine_end close",
  })
end

function tests.test_load()
  equal(log("load error catch", "event source line", [[
    local dumped = string.dump(load("return", "@text.lua"))
    load(dumped) load("not Lua") load(dumped, "refused", "t")]]),
    { "load @text.lua", "load @text.lua" })
  local loaded
  local chunk = ms.tracepoint("load", function(ev) loaded = ev.func end):with(load, "return")
  luaunit.assertIs(loaded, chunk)
end

-- As `luac -l` lists it: VARARGPREP, VARARG, TEST, JMP, LOADI, RETURN, RETURN.
function tests.test_instructions_and_branches_and_their_order()
  local text, events = "local x = ...\nif x then\nx = 1 end\nreturn", "instruction branch line call"
  local start = "instruction 1 1 VARARGPREP, call, line 1, instruction 1 2 VARARG, line 2, "
    .. "instruction 2 3 TEST, "
  local fields = "event line pc opcode taken"
  equal(table.concat(log(events, fields, text, true), ", "), start
    .. "branch 2 3 TEST false, line 3, instruction 3 5 LOADI, line 4, instruction 4 6 RETURN")
  equal(table.concat(log(events, fields, text, false), ", "),
    start .. "branch 2 3 TEST true, line 4, instruction 4 6 RETURN")
end

function tests.test_each_kind_of_test_is_a_branch_and_a_for_loop_is_not()
  equal(log("branch", "opcode taken", [[
    local a, b, c = 1, 2
    if a == b then c = 1 end if a < b then c = 1 end if b <= a then c = 1 end
    if a == "s" then c = 1 end if a == 1 then c = 1 end if a > 1 then c = 1 end
    c = a or b
    if a < b then end if b < a then end
    for _ = 1, 2 do end for _ in pairs({ 1 }) do end]]), {
    "EQ true", "LT false", "LE true", "EQK true", "EQI false", "GTI true", "TESTSET true",
    "LT false", "LT true",
  })
end

function tests.test_a_branch_whose_metamethod_yields()
  equal(log("branch", "taken", [[
    local object = setmetatable({}, { __lt = coroutine.yield })
    local resume = coroutine.wrap(function()
      for _ = 1, 2 do if object < object then object.less = true end end
    end)
    resume() resume(true) resume(false)]]), { "false", "true" })
end

function tests.test_nothing_fires_in_finalizers_or_hook_functions()
  equal(log("line call error catch load", "event line", [[
    local function busy() pcall(error) load("") end
    setmetatable({}, { __gc = busy }) collectgarbage()
    debug.sethook(function() load("") end, "l")
    debug.sethook()]]), { "call", "line 1", "line 2", "line 3", "line 4" })
end

function tests.test_an_event_allocates_nothing()
  local resume = coroutine.wrap(function() while true do coroutine.yield() end end)
  local function work()
    for i = 1, 200 do
      if i % 2 == 0 then pcall(error, i) end
      resume(math.abs(i))
    end
  end
  local events, read = 0, {}
  local tp = tracing.everything(function(ev)
    events = events + 1
    read.a, read.b, read.c, read.d, read.e = ev.event, ev.source, ev.line, ev.func, ev.thread
    read.f, read.g, read.h, read.i, read.j = ev.reason, ev.error, ev.pc, ev.opcode, ev.taken
    read.k, read.l = ev:arguments(), ev:results()
  end)
  local function growth()
    local before = collectgarbage("count")
    work()
    return collectgarbage("count") - before
  end
  collectgarbage("stop")
  tp:with(growth)
  local grown = tp:with(growth)
  collectgarbage("restart")
  equal({ grown, events > 5000, read.a }, { 0, true, "return" })
end

tracing.run("events", tests)
