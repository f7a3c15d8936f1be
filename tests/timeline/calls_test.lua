-- The spans that `calls` adds.
local lu = require "luaunit"
local ms = require "moonscope"
local traces = require "timeline.traces"

local tests = {}

local function is_not_gc(span) return span.kind ~= "gc" end

-- Runs a chunk, which starts and stops the timeline itself.
local function trace_of(text)
  ms.timeline.clear()
  local environment = setmetatable({ ms = ms }, { __index = _G })
  function environment.start() return ms.timeline.start({ calls = true }) end
  environment.stop = ms.timeline.stop
  assert(load(text, "@subject.lua", "t", environment))()
  return ms.timeline.snapshot()
end

local function outline_of(text) return traces.outline(trace_of(text), is_not_gc) end

function tests.test_lua_and_c_functions()
  local trace = trace_of([[
    local function leaf() math.abs(1) end
    local function varargs(...) leaf(...) leaf() end
    start() varargs(1, 2, 3) stop()]])
  lu.assertEquals(traces.outline(trace, is_not_gc), "varargs(leaf(math.abs) leaf(math.abs))")
  local leaf = traces.by_name(trace.spans).leaf
  lu.assertEquals({ leaf.kind, leaf.place }, { "call", "subject.lua:1" })
  lu.assertEquals(traces.by_name(trace.latencies).leaf.count, 2)
end

function tests.test_a_tail_call_replaces_its_caller()
  lu.assertEquals(outline_of([[
    local function last() return math.abs(1) end
    local function first(...) return last(...) end
    start() first(1) stop()]]), "first last(math.abs)")
end

function tests.test_an_error()
  lu.assertEquals(outline_of([[
    local function inner() error() end
    local function outer() inner() end
    start() pcall(outer) math.abs(1) stop()]]), "pcall(outer(inner(error))) math.abs")
end

function tests.test_a_coroutine_is_suspended_within_its_yield()
  lu.assertEquals(outline_of([[
    local function body() coroutine.yield() coroutine.yield() end
    local co = coroutine.create(body)
    start() coroutine.resume(co) coroutine.resume(co) coroutine.close(co) stop()]]),
    "coroutine.resume coroutine.resume coroutine.close"
    .. " | body(coroutine.yield((suspended)) coroutine.yield((suspended)))")
end

function tests.test_the_timeline_leaves_its_own_functions_out()
  lu.assertEquals(outline_of([[
    local function work()
      local span <close> = ms.span("own")
      span:tag("n", 1) ms.mark("m") ms.link_in(ms.link_out())
      ms.timeline.running() ms.timeline.start() ms.timeline.snapshot()
      math.abs(1)
    end
    start() work() stop()]]), "work(own(math.abs))")
end

function tests.test_a_stop_deep_in_the_stack_and_a_start_above_it()
  lu.assertEquals(outline_of([[
    local function inner() stop() end
    local function outer() inner() end
    local function leaf() end
    local function later() local _ <close> = ms.span("own") leaf() pcall(error) leaf() end
    start() outer() start() later() later() stop()]]),
    "outer*(inner*)" .. (" later(own(leaf pcall(error) leaf))"):rep(2))
end

function tests.test_a_start_deep_in_the_stack()
  lu.assertEquals(outline_of([[
    local function leaf() end
    local function inner() start() leaf() end
    local function outer() inner() leaf() end
    outer() stop()]]), "leaf leaf")
end

function tests.test_a_collection_contains_its_finalizers_spans()
  collectgarbage()
  collectgarbage("stop")
  lu.assertEquals(traces.outline(trace_of([[
    setmetatable({}, { __gc = function() local _ <close> = ms.span("finalizer") end })
    start() collectgarbage() stop()]]), function() return true end),
    "collectgarbage((garbage collector)(finalizer))")
end

function tests.test_a_span_is_not_taken_for_a_function()
  local spans = traces.pick(trace_of([[
    local function f() end
    start() f() do local _ <close> = ms.span("fsubject.lua:1") end stop()]]))
  lu.assertEquals({ spans[1].name, spans[1].place }, { "fsubject.lua:1" })
end

function tests.test_only_calls_need_the_counting_loop()
  ms.timeline.start({})
  lu.assertFalse(ms.instrumented())
  ms.timeline.start({ calls = true })
  lu.assertTrue(ms.instrumented())
  ms.timeline.stop()
  lu.assertFalse(ms.instrumented())
end

traces.run("calls", tests)
