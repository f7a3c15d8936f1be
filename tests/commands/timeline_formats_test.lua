-- Handmade timelines through the merge and each format, and back through Chrome DevTools' parser.
local cjson = require "cjson"
local handmade = require "commands.handmade"
local lfs = require "lfs"
local lu = require "luaunit"
local workspace = require "commands.workspace"

local DEVTOOLS = lfs.currentdir() .. "/commands/devtools.mjs"
local T, ODD = 1 << 50, 'q"\\\n\0\255\127é'

local FIRST = handmade.timeline({
  process = 70, dropped = 5, texts = { ODD },
  names = {
    { "(other names)" }, { "request", took = { { 10, 98 }, { 100, 1 } } },
    { "parse", "a.lua:3", took = { { 20, 3 } } }, { "id" }, { ODD }, { "nan" }, { "low" },
  },
  events = {
    { "call", 2, 1, 2, T + 1000, 2500 }, { "call", 2, 1, 3, T + 1500, 1001 },
    { "span", 1, 1, 1, T, 9000 }, { "integer", 3, 1, 1, T, -7 },
    { "link_out", 0, 1, 0, T + 4000, 99 },
    { "unfinished", 4, 2, 1, T + 5000, 3000 }, { "text", 4, 2, 1, T + 5000, 0 },
    { "number", 5, 2, 1, T + 5000, 0 / 0 }, { "number", 6, 2, 1, T + 5000, -math.huge },
    { "number", 3, 2, 1, T + 5000, 1700000000.123 }, { "boolean", 2, 2, 1, T + 5000, 1 },
    { "link_in", 0, 2, 0, T + 6000, 99 }, { "mark", 3, 2, 0, T + 7000 },
  },
})

local SECOND = handmade.timeline({
  process = 70, dropped = 1,
  names = {
    { "(other names)" }, { "parse", "b.lua:3", took = { { 30, 1 } } },
    { "request", took = { { 10, 99 }, { 120, 2 } } },
  },
  events = {
    { "span", 2, 1, 1, T + 10000, 20000 }, { "link_in", 0, 1, 0, T + 11000, 99 },
    { "link_in", 0, 1, 0, T + 12000, 98 },
  },
})

local tests = {}

local function prepared()
  local work = workspace()
  handmade.save(work, "first", "/project", FIRST)
  handmade.save(work, "second", "/project", SECOND)
  return work
end

local function devtools(work, ...)
  lu.assertEquals(work:moonscope("report", "-o", "out.trace.json", ...).stderr, "")
  lu.assertNotNil(utf8.len(work:read("out.trace.json")))
  local run = work:run({ "node", DEVTOOLS, "out.trace.json" })
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  return cjson.decode(run.stdout)
end

local function event(name, kind, depth, start, duration, args)
  return {
    name = name, kind = kind, depth = depth, start = start, duration = duration, args = args or {},
  }
end

function tests.test_text()
  local work <close> = prepared()
  lu.assertEquals(work:moonscope("report", "--top=2", "first", "second").stdout, [[
5 spans kept in 2 Lua states, 6 events dropped
To drop fewer, raise --capacity or use --min-duration or --keep.
The figures by name cover every finished span, kept or not.
1 span had not finished.

Name      Count    p50     p99     Max    Total  Source
request     200  10 ns  100 ns  120 ns  2.31 us
parse         3  20 ns   20 ns   20 ns    60 ns  a.lua:3
(1 more)

Slowest spans     Took    After  Details
request        20.0 us           (partial)
request        9.00 us           id=-7 (partial)
  parse        2.50 us  1.00 us  a.lua:3
    parse      1.00 us  1.50 us  a.lua:3
]])
end

function tests.test_json_of_a_saved_merge()
  local work <close> = prepared()
  work:moonscope("report", "--save=both", "second", "first")
  work:moonscope("report", "--top=1", "-o", "out.json", "first")
  local tree = work:json("out.json").timeline.slowest[1]
  lu.assertEquals({ tree.shorter, #tree.spans, tree.spans[2].duration }, { 1, 2, 2500 })
  work:moonscope("report", "-o", "out.json", "both")
  local timeline = work:json("out.json").timeline
  lu.assertEquals({ timeline.states, timeline.spans, timeline.dropped }, { 2, 5, 6 })
  lu.assertEquals(timeline.names, {
    { name = "request", count = 200, p50 = 10, p99 = 100, max = 120, total = 2310 },
    { name = "parse", place = "a.lua:3", count = 3, p50 = 20, p99 = 20, max = 20, total = 60 },
    { name = "parse", place = "b.lua:3", count = 1, p50 = 30, p99 = 30, max = 30, total = 30 },
  })
  local span, values = timeline.slowest[3].spans[1], {}
  for i, tag in ipairs(span.tags) do values[i] = tag.value end
  lu.assertEquals({ span.unfinished, values },
    { true, { 'q"\\\n\0\\xFF\127é', "nan", "-inf", 1700000000.123, true } })
end

function tests.test_devtools_gives_back_tracks_spans_tags_and_arrows()
  local work <close> = prepared()
  local read, odd = devtools(work, "first", "second"), 'q"\\\n\0\\xFF\127é'
  lu.assertEquals(read.tracks, {
    ["Lua state 1 in process 70 (5 events dropped): main"] = {
      event("request", "span", 0, 0, 9000, { tags = { id = -7 } }),
      event("parse", "call", 1, 1000, 2500, { source = "a.lua:3" }),
      event("parse", "call", 2, 1500, 1001, { source = "a.lua:3" }),
      event("link out", "link", 1, 4000, 0, { link = "99" }),
    },
    ["Lua state 1 in process 70 (5 events dropped): coroutine 2"] = {
      event(odd, "span", 0, 5000, 3000, {
        unfinished = true,
        tags = { [odd] = odd, nan = "nan", low = "-inf", id = 1700000000.123, parse = true },
      }),
      event("link in", "link", 1, 6000, 0, { link = "99" }),
      event("id", "mark", 1, 7000, 0),
    },
    ["Lua state 2 in process 70 (1 event dropped): main"] = {
      event("request", "span", 0, 10000, 20000),
      event("link in", "link", 1, 11000, 0, { link = "99" }),
      event("link in", "link", 1, 12000, 0, { link = "98" }),
    },
  })
  lu.assertItemsEquals(read.arrows, { "1.1@4000 > 1.2@6000", "1.1@4000 > 2.1@11000" })
end

-- In doubles, 0.1 + 0.2 lies past 0.3.
function tests.test_devtools_nests_spans_that_share_their_ends()
  local work <close> = workspace()
  local events, time = {}, 0
  math.randomseed(1)
  for _ = 1, 200 do
    local stop = time + math.random(100, 5000)
    for depth = 1, 3 do
      events[#events + 1] = { "span", 0, 1, depth, time, stop - time }
      time = time + math.random(30)
    end
    time = stop
  end
  handmade.save(work, "r", "/", handmade.timeline({ names = { { "s" } }, events = events }))
  local _, spans = next(devtools(work, "r").tracks)
  lu.assertEquals(#spans, #events)
  for i, span in ipairs(spans) do
    lu.assertEquals({ span.depth + 1, span.start }, { events[i][4], events[i][5] })
    lu.assertAlmostEquals(span.duration, events[i][6], 3)
  end
end

function tests.test_a_streamed_trace_that_cannot_be_written_leaves_the_earlier_file()
  local work <close> = prepared()
  work:write("out.trace.json", "earlier")
  local run = work:sh('ulimit -f 1; "$MOONSCOPE" report -o out.trace.json first second')
  lu.assertEquals({ run.status, work:read("out.trace.json") }, { 1, "earlier" })
  lu.assertEquals(run.stderr, "moonscope: cannot write out.trace.json: File too large\n")
end

function tests.test_a_damaged_timeline_is_refused()
  local work <close> = workspace()
  for _, damaged in ipairs({ { "span", 1, 1, 1, 0, 1 }, { "text", 0, 1, 1, 0, 0 } }) do
    handmade.save(work, "r", "/", handmade.timeline({ names = { { "s" } }, events = { damaged } }))
    lu.assertEquals(work:moonscope("report", "--format=chrome", "r"),
      { status = 1, stdout = "", stderr = "moonscope: r: the recording is cut short or damaged\n" })
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "timeline_formats", tests } }))
