-- Tags, marks, links, labels, latencies, limits and bad input.
local lu = require "luaunit"
local ms = require "moonscope"
local random_numbers = require "oracle.random_numbers"
local shell = require "support.shell"
local traces = require "timeline.traces"

local span, record = traces.span, traces.record
local tests = {}
local both = traces.with_and_without_calls(tests)

local EVERY_BYTE = string.char(table.unpack(require("pl.List").range(0, 255)))

local function tags_after(tags)
  return record({}, function()
    span("a", function(a) for key, value in pairs(tags) do a:tag(key, value) end end)
  end).spans[1].tags
end

function tests.test_tags_of_every_type()
  local tags = {
    least = math.mininteger, most = math.maxinteger, zero = 0, whole = 2.0, fraction = -0.1,
    huge = math.huge, yes = true, no = false, digits = "12", [""] = "", [EVERY_BYTE] = EVERY_BYTE,
  }
  local found = tags_after(tags)
  lu.assertEquals(found, tags)
  lu.assertEquals({ math.type(found.zero), math.type(found.whole) }, { "integer", "float" })
  lu.assertNaN(tags_after({ nan = 0 / 0 }).nan)
end

function tests.test_texts_of_every_size()
  local tags, expected, text = {}, {}, EVERY_BYTE:reverse():rep(5)
  for size = 0, 1100 do
    tags["k" .. size], expected["k" .. size] = text:sub(1, size), text:sub(1, math.min(size, 1024))
  end
  lu.assertEquals(tags_after(tags), expected)
end

function tests.test_the_last_value_of_a_tag_stands()
  lu.assertEquals(record({}, function()
    span("a", function(a) a:tag("n", 1):tag("m", 2):tag("n", "three") end)
  end).spans[1].tags, { n = "three", m = 2 })
end

function tests.test_names_of_any_bytes()
  local long = ("n"):rep(1024)
  local trace = record({}, function()
    for _, name in ipairs({ "", EVERY_BYTE, "a\0b", "a\0c", long .. "1", long .. "2" }) do
      span(name)
    end
  end)
  lu.assertEquals(traces.outline(trace),
    table.concat({ "", EVERY_BYTE, "a\0b", "a\0c", long, long }, " "))
  lu.assertEquals(traces.by_name(trace.latencies)[long].count, 2)
end

function tests.test_a_name_in_the_memory_of_a_collected_one()
  local spans = record({}, function()
    for number = 1000, 1099 do
      span(("name %d"):format(number))
      collectgarbage()
    end
  end).spans
  for index = 1, 100 do lu.assertEquals(spans[index].name, "name " .. 999 + index) end
end

function both.test_marks(options)
  ms.mark("stopped")
  local trace = record(options, function()
    ms.mark("before")
    span("a", function() ms.mark(EVERY_BYTE) end)
  end)
  local a, before, within = traces.pick(trace)[1], table.unpack(trace.points)
  lu.assertEquals({ #trace.points, before.kind, before.name, before.track, within.name },
    { 2, "mark", "before", 1, EVERY_BYTE })
  lu.assertTrue(before.time < a.start and a.start < within.time)
  lu.assertTrue(within.time < a.start + a.duration)
end

function both.test_links_across_coroutines(options)
  local link
  local trace = record(options, function()
    span("send", function() link = ms.link_out() end)
    for _ = 1, 2 do coroutine.wrap(span)("receive", function() ms.link_in(link) end) end
  end)
  lu.assertEquals(#trace.points, 3)
  for index, around in ipairs(traces.pick(trace)) do
    local point = trace.points[index]
    lu.assertEquals({ point.kind, point.link, point.track },
      { index == 1 and "link_out" or "link_in", link, around.track })
    lu.assertTrue(around.start < point.time and point.time < around.start + around.duration)
  end
  lu.assertNotEquals(ms.link_out(), link)
end

function tests.test_a_link_from_another_process()
  local link = tonumber(shell.run({
    shell.moonscope_lua, "-e", "print(require('moonscope').link_out())" }).stdout)
  lu.assertEquals(record({}, function() ms.link_in(link) end).points[1].link, link)
end

function both.test_labels_become_tags(options)
  local named = traces.by_name(record(options, function()
    local made_within = ms.label("tenant", "a", function()
      span("labelled")
      ms.label("route", "/", ms.label, "tenant", "b", span, "nested")
      span("overridden", function(own) own:tag("tenant", 1) end)
      return coroutine.wrap(span)
    end)
    span("plain")
    made_within("inherited")
  end).spans)
  for name, tags in pairs({
    labelled = { tenant = "a" }, nested = { tenant = "b", route = "/" },
    overridden = { tenant = 1 }, plain = {}, inherited = { tenant = "a" },
  }) do
    lu.assertEquals(named[name].tags, tags, name)
  end
end

function tests.test_latencies_agree_with_an_exact_sort()
  local random = random_numbers(1)
  for _, count in ipairs({ 1, 2, 10, 100, 101, 3000 }) do
    local trace = record({}, function()
      for _ = 1, count do span("a", function() for _ = 1, random(1 << random(14)) do end end) end
    end)
    local durations, total, latency = {}, 0, trace.latencies[1]
    for index, row in ipairs(trace.spans) do
      durations[index], total = row.duration, total + row.duration
    end
    table.sort(durations)
    lu.assertEquals(latency.count, count)
    lu.assertAlmostEquals(latency.total, total, total / 100 + count * 2e-9)
    for field, percent in pairs({ p50 = 50, p90 = 90, p99 = 99, max = 100 }) do
      local exact = durations[(count * percent + 99) // 100]
      lu.assertAlmostEquals(latency[field], exact, exact / 100 + 2e-9, field)
    end
  end
end

-- In a process of its own, since names are never forgotten.
function tests.test_the_bound_on_names()
  lu.assertEquals(shell.run({ shell.moonscope_lua, "-e", [[
    local ms = require "moonscope"
    ms.timeline.start()
    for number = 1, 70000 do local _ <close> = ms.span("n" .. number) end
    do local _ <close> = ms.span("n1") end
    local trace = ms.timeline.snapshot()
    local named = require("timeline.traces").by_name(trace.latencies)
    print(#trace.latencies, named["(other names)"].count, named.n1.count)
    print(trace.spans[65535].name, trace.spans[65536].name)]] }).stdout,
    ("65536\t%d\t2\nn65535\t(other names)\n"):format(70000 - 65535))
end

function both.test_a_span_allocates_nothing(options)
  local function nest(depth)
    local own <close> = ms.span("a")
    own:tag("n", depth):tag("text", "words")
    ms.mark("m")
    ms.link_in(ms.link_out())
    if depth < 16 then nest(depth + 1) end
  end
  collectgarbage("stop")
  nest(1) -- Grows Lua's stack.
  traces.start(options)
  local before = collectgarbage("count")
  for _ = 1, 100 do nest(1) end
  lu.assertEquals(collectgarbage("count"), before)
end

local function assert_refused(words, f, ...)
  local ok, message = pcall(f, ...)
  lu.assertFalse(ok, "accepted")
  lu.assertNotStrContains(message, "\n")
  for _, word in ipairs(words) do lu.assertStrContains(message, word) end
end

function tests.test_bad_options_change_nothing()
  local BAD_VALUES = {
    capacity = { 0, 255, -1, (1 << 24) + 1, (1 << 32) + 256, 300.5, "big", true },
    calls = { 1, "yes" },
    keep = {
      "", "p", "p0", "p100", "p99x", "p-1", "pnan", "5", "5 ms", "-5ms", "1e99s", "all\0", "p99\0x",
      -1, 0 / 0, math.huge, true, {},
    },
    min_duration = { "all", "p99", "5", "5min", "5ms\0", -1, 0 / 0, 1e99, true },
  }
  lu.assertEquals(traces.outline(record({}, function()
    local _ <close> = ms.span("undisturbed")
    for name, values in pairs(BAD_VALUES) do
      for _, value in ipairs(values) do
        assert_refused({ "'" .. name .. "' must be" }, ms.timeline.start, { [name] = value })
      end
    end
    assert_refused({ "kepe", "capacity", "calls", "keep", "min_duration" }, ms.timeline.start,
      { kepe = "all" })
    assert_refused({ "unknown option" }, ms.timeline.start, { "p99" })
    assert_refused({ "table expected" }, ms.timeline.start, "p99")
  end)), "undisturbed")
end

function tests.test_bad_arguments()
  traces.start({})
  local own <close> = ms.span("a")
  assert_refused({ "string expected" }, ms.span)
  assert_refused({ "string expected" }, ms.mark, {})
  assert_refused({ "string expected" }, own.tag, own, nil, 1)
  assert_refused({ "string, number or boolean", "no value" }, own.tag, own, "key")
  assert_refused({ "string, number or boolean", "table" }, own.tag, own, "key", {})
  for _, other in ipairs({ "key", {}, io.stdout, ms.DISABLE }) do
    assert_refused({ "moonscope.span expected" }, own.tag, other, "key", 1)
    assert_refused({ "moonscope.span expected" }, getmetatable(own).__close, other)
  end
end

function tests.test_bad_links()
  lu.assertEquals(record({}, function()
    assert_refused({ "number expected" }, ms.link_in)
    assert_refused({ "integer" }, ms.link_in, 0.5)
    ms.timeline.stop()
    local not_yet_given = ms.link_out() + 1
    ms.timeline.start()
    for _, link in ipairs({ 0, 1, -1, math.maxinteger, not_yet_given }) do
      assert_refused({ "not a link" }, ms.link_in, link)
    end
  end).points, {})
end

traces.run("contents", tests)
