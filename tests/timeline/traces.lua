-- What the Lua tests of the timeline share.
local lu = require "luaunit"
local ms = require "moonscope"

local traces = {}

local ROOMY = 1 << 16

-- Starts an empty timeline. The capacity has to be given, or the last test's would stay.
function traces.start(options)
  options.capacity = options.capacity or ROOMY
  ms.timeline.stop()
  ms.timeline.clear()
  ms.timeline.start(options)
end

function traces.finish()
  ms.timeline.stop()
  return ms.timeline.snapshot()
end

function traces.record(options, f)
  traces.start(options)
  f()
  ms.timeline.stop()
  return ms.timeline.snapshot()
end

function traces.span(name, f)
  local span <close> = ms.span(name)
  if f then f(span) end
end

function traces.on_close(f) return setmetatable({}, { __close = f }) end

-- Takes at least this long by any clock.
function traces.spin(seconds)
  local deadline = os.clock() + seconds
  repeat until os.clock() > deadline
end

local function is_own(span) return span.kind == "span" end

-- The spans that `is_wanted` picks, by default the program's own. Each gets the nearest such
-- `parent`, and its `children`.
function traces.pick(trace, is_wanted)
  local picked, nearest = {}, {}
  for _, span in ipairs(trace.spans) do
    span.parent, span.children = nearest[span.depth - 1], {}
    nearest[span.depth] = span.parent
    if (is_wanted or is_own)(span) then
      picked[#picked + 1], nearest[span.depth] = span, span
      if span.parent then table.insert(span.parent.children, span) end
    end
  end
  return picked
end

local function describe(span)
  local children = {}
  for index, child in ipairs(span.children) do children[index] = describe(child) end
  return span.name .. (span.unfinished and "*" or "")
    .. (#children > 0 and "(" .. table.concat(children, " ") .. ")" or "")
end

-- As "a(b c*) d | e", where a star is unfinished and a bar parts two tracks.
function traces.outline(trace, is_wanted)
  local words, track = {}, nil
  for _, span in ipairs(traces.pick(trace, is_wanted)) do
    if track and span.track ~= track then words[#words + 1] = "|" end
    if not span.parent then words[#words + 1] = describe(span) end
    track = span.track
  end
  return table.concat(words, " ")
end

function traces.by_name(rows)
  local named = {}
  for _, row in ipairs(rows) do named[row.name] = row end
  return named
end

-- Returns a table in which each function that is set becomes two tests, and is given the options.
function traces.with_and_without_calls(tests)
  return setmetatable({}, {
    __newindex = function(_, name, test)
      tests[name] = function() test({ calls = false }) end
      tests[name .. "_with_calls"] = function() test({ calls = true }) end
    end,
  })
end

function traces.run(name, tests)
  function tests.tearDown()
    ms.timeline.stop()
    collectgarbage("restart")
  end
  os.exit(lu.LuaUnit.new():runSuiteByInstances({ { name, tests } }), true)
end

return traces
