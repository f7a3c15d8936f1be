-- Every way in which a span can end.
local lu = require "luaunit"
local ms = require "moonscope"
local traces = require "timeline.traces"

local span, outline, record = traces.span, traces.outline, traces.record
local tests = {}
local both = traces.with_and_without_calls(tests)

local function suspended_in_spans()
  local co = coroutine.create(span)
  coroutine.resume(co, "a", function() span("b", coroutine.yield) end)
  return co
end

function both.test_nesting(options)
  lu.assertEquals(outline(record(options, function()
    span("a", function() span("b") span("c", function() span("d") end) end)
    span("e")
  end)), "a(b c(d)) e")
end

function both.test_an_error(options)
  lu.assertEquals(outline(record(options, function()
    span("a", function()
      pcall(span, "b", function() span("c", error) end)
      xpcall(span, function() span("handler") end, "d", error)
      span("e")
    end)
  end)), "a(b(c) d(handler) e)")
end

local function in_each_kind_of_pcall(options, expected, f)
  for _, body in ipairs({ f, coroutine.wrap(f) }) do
    lu.assertEquals(outline(record(options, body)), expected)
  end
end

function both.test_an_error_before_the_span_has_its_variable(options)
  local function request() local _ <close> = ms.span("failed"):tag("id", nil) end
  in_each_kind_of_pcall(options, "failed a(failed b) c", function()
    pcall(request)
    span("a", function() pcall(request) span("b") end)
    span("c")
  end)
end

function both.test_such_an_error_after_a_change_of_options(options)
  local trace = record(options, function()
    pcall(function()
      ms.timeline.start({ capacity = 512 })
      local _ <close> = ms.span("failed"):tag("id", nil)
    end)
    span("a")
  end)
  lu.assertEquals(outline(trace), "failed a")
end

function both.test_such_an_error_after_the_outer_span_has_closed(options)
  in_each_kind_of_pcall(options, "phase failed a", function()
    local phase = ms.span("phase")
    pcall(function()
      do local _ <close> = phase end
      local _ <close> = ms.span("failed"):tag("id", nil)
    end)
    span("a")
  end)
end

function both.test_a_caught_error_spares_a_span_that_a_deep_helper_opened(options)
  local function open(depth) return depth == 0 and ms.span("a") or (open(depth - 1)) end
  in_each_kind_of_pcall(options, "a(b)", function()
    local wrapped = open(10)
    local _ <close> = traces.on_close(function() local _ <close> = wrapped end)
    pcall(error)
    span("b")
  end)
end

function both.test_a_span_is_open_for_the_variables_within_it_after_an_error(options)
  local trace = record(options, function()
    pcall(span, "a", function(a)
      local _ <close> = traces.on_close(function(_, failure)
        span("cleanup", function() a:tag("error", failure) end)
      end)
      span("b", function() error("no", 0) end)
    end)
  end)
  lu.assertEquals(outline(trace), "a(b cleanup)")
  lu.assertEquals(traces.by_name(trace.spans).a.tags, { error = "no" })
end

function both.test_a_stack_overflow(options)
  local function recurse() return 1 + recurse() end
  lu.assertEquals(outline(record(options, function()
    span("a", function() pcall(span, "b", recurse) span("c") end)
  end)), "a(b c)")
end

function both.test_yields(options)
  local trace = record(options, function()
    span("main", function()
      local first, second = suspended_in_spans(), suspended_in_spans()
      span("between")
      coroutine.resume(second)
      coroutine.resume(first)
    end)
  end)
  lu.assertEquals(outline(trace), "main(between) | a(b) | a(b)")
  local main, between, _, first, _, second = table.unpack(traces.pick(trace))
  lu.assertEquals(main.track, 1)
  lu.assertTrue(first.start < second.start and second.start < between.start)
  lu.assertTrue(between.start + between.duration < second.start + second.duration)
  lu.assertTrue(second.start + second.duration < first.start + first.duration)
end

function both.test_an_error_after_a_yield(options)
  lu.assertEquals(outline(record(options, function()
    local step = coroutine.wrap(span)
    step("a", function()
      pcall(span, "b", function() coroutine.yield() error() end)
      span("c")
    end)
    step()
  end)), "a(b c)")
end

function both.test_coroutine_close(options)
  lu.assertEquals(outline(record(options, function()
    local co = coroutine.create(span)
    coroutine.resume(co, "a", function()
      local _ <close> = traces.on_close(function() span("cleanup") end)
      span("b", coroutine.yield)
    end)
    coroutine.close(co)
  end)), "a(b cleanup)")
end

function both.test_a_fatal_error_ends_spans_at_once(options)
  local co = coroutine.create(span)
  traces.start(options)
  coroutine.resume(co, "a", function() span("b", error) end)
  lu.assertEquals(outline(ms.timeline.snapshot()), "a(b)")
  coroutine.close(co)
  lu.assertEquals(outline(traces.finish()), "a(b)")
end

function both.test_an_abandoned_coroutine(options)
  traces.start(options)
  local weak = setmetatable({ suspended_in_spans() }, { __mode = "v" })
  repeat collectgarbage() until not weak[1]
  ms.mark("collected")
  span("later")
  local trace = traces.finish()
  lu.assertEquals(outline(trace), "later | a*(b*)")
  local named = traces.by_name(trace.spans)
  lu.assertTrue(named.a.start + named.a.duration < trace.points[1].time)
  lu.assertNil(traces.by_name(trace.latencies).a)
end

function both.test_a_snapshot_shows_open_spans_and_leaves_them_open(options)
  local during
  lu.assertEquals(outline(record(options, function()
    span("a", function(a)
      a:tag("n", 1)
      span("b")
      span("c", function() during = ms.timeline.snapshot() end)
    end)
  end)), "a(b c)")
  lu.assertEquals(outline(during), "a*(b c*)")
  lu.assertEquals(traces.by_name(during.spans).a.tags, { n = 1 })
end

function both.test_nothing_pairs_across_a_stop(options)
  local trace = record(options, function()
    span("a", function(a)
      span("b", ms.timeline.stop)
      span("unseen", function(unseen)
        ms.timeline.start()
        span("c", function() a:tag("late", true) unseen:tag("late", true) end)
      end)
      span("d")
    end)
    span("e")
  end)
  lu.assertEquals(outline(trace), "a*(b*) c d e")
  for _, row in ipairs(trace.spans) do lu.assertEquals(row.tags, {}) end
  lu.assertNil(traces.by_name(trace.latencies).a)
end

function both.test_a_stop_while_suspended(options)
  lu.assertEquals(outline(record(options, function()
    local co = suspended_in_spans()
    ms.timeline.stop()
    ms.timeline.start()
    coroutine.resume(co)
  end)), "a*(b*)")
end

function both.test_starting_again_changes_nothing(options)
  lu.assertEquals(outline(record(options, function()
    span("a", function() ms.timeline.start(options) ms.timeline.start() span("b") end)
  end)), "a(b)")
end

function both.test_clear(options)
  local trace = record(options, function()
    span("a", function()
      span("b")
      ms.mark("gone")
      ms.timeline.clear()
      lu.assertTrue(ms.timeline.running())
      span("c")
    end)
  end)
  lu.assertEquals({ outline(trace), trace.points, trace.dropped }, { "a(c)", {}, 0 })
  lu.assertNil(traces.by_name(trace.latencies).b)
end

function both.test_a_span_that_a_function_opens_for_its_caller(options)
  local function open(name) return (ms.span(name):tag("n", 1)) end
  lu.assertEquals(outline(record(options, function()
    local _ <close> = open("a")
    pcall(error)
    span("b")
  end)), "a(b)")
end

function both.test_a_span_that_is_never_closed_ends_with_what_is_around_it(options)
  lu.assertEquals(outline(record(options, function()
    span("a", function() ms.span("forgotten") span("b") end)
    span("c")
    coroutine.wrap(function() ms.span("d") end)()
  end)), "a(forgotten(b)) c | d")
end

function both.test_a_closed_handle_does_nothing(options)
  local trace = record(options, function()
    local closed
    span("a", function(a) closed = a end)
    for _ = 1, 15 do
      span("b", function()
        do local _ <close> = closed:tag("stray", true) end
        span("c")
      end)
      span("a", function(a) closed = a end)
    end
  end)
  lu.assertEquals(outline(trace), "a" .. (" b(c) a"):rep(15))
  for _, row in ipairs(trace.spans) do lu.assertEquals(row.tags, {}) end
end

function both.test_a_handle_does_nothing_in_another_coroutine(options)
  local trace = record(options, function()
    span("a", function(a)
      for _ = 1, 15 do
        coroutine.wrap(span)("b", function()
          do local _ <close> = a:tag("stray", true) end
          ms.mark("within")
        end)
      end
      span("c")
    end)
  end)
  lu.assertEquals(outline(trace), "a(c)" .. (" | b"):rep(15))
  for index, row in ipairs(traces.pick(trace)) do
    lu.assertEquals(row.tags, {})
    if index > 2 then lu.assertTrue(trace.points[index - 2].time < row.start + row.duration) end
  end
end

function both.test_deep_nesting(options)
  local function nest(depth)
    local level <close> = ms.span("level")
    if depth < 5000 then nest(depth + 1) end
    level:tag("depth", depth)
  end
  local spans = traces.pick(record(options, function() nest(1) end))
  lu.assertEquals(#spans, 5000)
  for depth, row in ipairs(spans) do
    lu.assertTrue(row.tags.depth == depth and row.parent == spans[depth - 1])
  end
end

traces.run("endings", tests)
