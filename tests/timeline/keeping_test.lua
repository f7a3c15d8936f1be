-- Which events stay: the ring's capacity, `keep` and `min_duration`.
local lu = require "luaunit"
local ms = require "moonscope"
local traces = require "timeline.traces"

local span, outline, record = traces.span, traces.outline, traces.record
local tests = {}
local both = traces.with_and_without_calls(tests)

local AN_HOUR, LIMIT = 3600, 0.005

local function numbered_spans(first, last)
  for number = first, last do local _ <close> = ms.span(tostring(number)) end
end

local function assert_holds(first, last, dropped)
  local trace, names = ms.timeline.snapshot(), {}
  for number = first, last do names[#names + 1] = number end
  lu.assertEquals({ outline(trace), trace.dropped }, { table.concat(names, " "), dropped })
end

function both.test_abandoned_coroutines_do_not_crowd_out_what_is_kept(options)
  for _, limit in ipairs({ "keep", "min_duration" }) do
    traces.start({ calls = options.calls, [limit] = AN_HOUR })
    for _ = 1, 100 do
      coroutine.wrap(function()
        local _ <close> = ms.span("abandoned")
        coroutine.yield()
      end)()
    end
    collectgarbage()
    collectgarbage()
    lu.assertNil(traces.by_name(traces.finish().spans).abandoned)
  end
end

function tests.test_a_ring_that_wraps()
  traces.start({ capacity = 256 })
  numbered_spans(1, 255)
  assert_holds(1, 255, 0)
  numbered_spans(256, 256)
  assert_holds(2, 256, 1)
  numbered_spans(257, 1000)
  assert_holds(746, 1000, 745)
  lu.assertEquals(#ms.timeline.snapshot().latencies, 1000)
  ms.timeline.clear()
  numbered_spans(1, 3)
  assert_holds(1, 3, 0)
end

function tests.test_a_change_of_capacity()
  traces.start({ capacity = 256 })
  numbered_spans(1, 300)
  ms.timeline.start({ capacity = 1000 })
  assert_holds(46, 300, 45)
  ms.timeline.start({ capacity = 2048 })
  numbered_spans(301, 2000)
  assert_holds(46, 2000, 45)
  ms.timeline.start({ capacity = 512 })
  assert_holds(1490, 2000, 1489)
  ms.timeline.start({ capacity = 4096 })
  ms.timeline.start({ min_duration = AN_HOUR })
  assert_holds(1490, 2000, 1489)
end

function both.test_a_change_of_options_is_a_stop(options)
  lu.assertEquals(outline(record(options, function()
    span("a", function()
      ms.timeline.start({ calls = options.calls, capacity = 512 })
      span("b")
    end)
  end)), "a* b")
end

function both.test_a_span_outlasts_many_turns_of_the_ring(options)
  options.capacity = 256
  local trace = record(options, function()
    span("outer", function() for _ = 1, 1000 do span("inner") end end)
  end)
  lu.assertStrMatches(outline(trace), "outer%([iner ]+%)")
  local finished = 0
  for _, latency in ipairs(trace.latencies) do finished = finished + latency.count end
  lu.assertEquals({ #trace.spans, trace.dropped }, { 255, finished - 255 })
end

function tests.test_the_ring_never_keeps_part_of_a_text()
  for size = 100, 300, 7 do
    local text = ("x"):rep(size)
    local spans = record({ capacity = 256 }, function()
      for _ = 1, 100 do span("a", function(a) a:tag("text", text) end) end
    end).spans
    lu.assertTrue(spans[1].tags.text == nil or spans[1].tags.text == text)
    for index = 2, #spans do lu.assertEquals(spans[index].tags, { text = text }) end
  end
end

-- Returns a request that has begun, as a function that ends it. The marks around it are outside
-- every span, so they always stay, and bound its duration.
local function begin_request(id)
  local step = coroutine.wrap(function()
    ms.mark("before " .. id)
    span("request", function(request)
      request:tag("id", id)
      span("first", coroutine.yield)
      ms.mark("within " .. id)
      span("second", function(second) second:tag("text", ("x"):rep(id % 60)) end)
    end)
    ms.mark("after " .. id)
  end)
  step()
  return step
end

local function overlapping_requests(first, last)
  for id = first, last, 2 do
    local earlier, later = begin_request(id), begin_request(id + 1)
    earlier()
    later()
  end
end

-- Checks that each request is there whole or not at all. Returns the set of those that are.
local function kept_requests(trace, count)
  local kept, marks, spans = {}, traces.by_name(trace.points), traces.pick(trace)
  local n_kept = 0
  for _, request in ipairs(spans) do
    if not request.parent then
      local id, first, second = request.tags.id, table.unpack(request.children)
      lu.assertEquals({ request.name, first.name, second.name, second.tags },
        { "request", "first", "second", { text = ("x"):rep(id % 60) } })
      kept[id], n_kept = true, n_kept + 1
    end
  end
  lu.assertEquals({ #spans, trace.dropped }, { 3 * n_kept, 0 })
  for id = 1, count do lu.assertEquals(marks["within " .. id] and true, kept[id]) end
  lu.assertEquals(traces.by_name(trace.latencies).request.count, count)
  return kept, n_kept
end

function both.test_keep_by_duration(options)
  options.keep = LIMIT
  local trace = record(options, function()
    local slow, slower = begin_request(101), begin_request(102)
    overlapping_requests(1, 50)
    traces.spin(2 * LIMIT)
    slow()
    overlapping_requests(51, 100)
    slower()
  end)
  local kept, marks, n_quick = kept_requests(trace, 102), traces.by_name(trace.points), 0
  lu.assertTrue(kept[101] and kept[102])
  for id = 1, 100 do
    if marks["after " .. id].time - marks["before " .. id].time < LIMIT * 0.99 then
      lu.assertNil(kept[id])
      n_quick = n_quick + 1
    end
  end
  lu.assertTrue(n_quick > 0)
end

function both.test_keep_by_percentile(options)
  options.keep, options.capacity = "p99", 1 << 18
  local trace = record(options, function()
    local slow = begin_request(4001)
    overlapping_requests(1, 4000)
    traces.spin(traces.by_name(ms.timeline.snapshot().latencies).request.max / 10)
    slow()
  end)
  local kept, n_kept = kept_requests(trace, 4001)
  lu.assertTrue(kept[1] and kept[4001])
  lu.assertTrue(n_kept < 1000, n_kept) -- About 50 on a quiet machine.
end

function tests.test_a_new_percentile_applies_at_once()
  traces.start({ keep = "p99.99" })
  span("a", function() traces.spin(0.1) end)
  for _ = 1, 3000 do span("a") end
  ms.timeline.start({ keep = "p50" })
  span("a", function(a) a:tag("is_last", true) traces.spin(0.002) end)
  local spans = traces.finish().spans
  lu.assertTrue(spans[#spans].tags.is_last)
end

function tests.test_keep_counts_what_had_no_room_to_wait()
  local trace = record({ keep = "1ns", capacity = 256 }, function()
    span("slow", function(slow)
      slow:tag("text", ("x"):rep(48))
      for _ = 1, 1000 do span("inner") end
    end)
  end)
  lu.assertEquals({ #trace.spans, trace.dropped }, { 255, 3 + 1000 + 1 - 255 })
end

function tests.test_keep_spares_what_is_unfinished()
  lu.assertEquals(outline(record({ keep = AN_HOUR }, function()
    span("a", function() span("b") end)
    span("c", function() span("d") ms.timeline.stop() end)
  end)), "c*(d)")
end

function tests.test_clear_takes_what_is_waiting()
  local trace = record({ keep = "1ns" }, function()
    span("a", function() span("b") ms.timeline.clear() span("c") end)
  end)
  lu.assertEquals({ outline(trace), trace.dropped }, { "a(c)", 0 })
end

function both.test_min_duration(options)
  options.min_duration = "5ms"
  local trace = record(options, function()
    span("outer", function()
      for _ = 1, 100 do span("quick", function(quick) quick:tag("n", 1) end) end
      span("slow", function() traces.spin(2 * LIMIT) end)
    end)
  end)
  local named = traces.by_name(traces.pick(trace))
  lu.assertEquals({ named.slow.parent.name, named.slow.tags, named.outer.tags },
    { "outer", {}, {} })
  for _, row in ipairs(trace.spans) do lu.assertTrue(row.duration > LIMIT * 0.99, row.name) end
  lu.assertEquals({ traces.by_name(trace.latencies).quick.count, trace.dropped }, { 100, 0 })
end

traces.run("keeping", tests)
