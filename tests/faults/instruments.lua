-- Each instrument, put to work on subject.lua. `run` returns the subject's result. `read` returns
-- how many calls of `leaf` the instrument saw, and a table of its other figures. It raises an error
-- that speaks of memory if the instrument owns up to a loss.
local ms = require "moonscope"

local SUBJECT, LEAF_LINE = "faults/subject.lua", 5
local OTHERS = "(other names)"

local instruments = { tally = { calls = 0 } }

local function nothing() end

local function span(name)
  local opened = ms.span(name)
  return opened and opened:tag("note", name)
end

local function subject(open_span)
  local chunk, message = loadfile(SUBJECT)
  if not chunk then error(message, 0) end
  return chunk(instruments.tally, open_span or nothing)
end

local function is_subject(source)
  return source and source:find(SUBJECT, 1, true)
end

local function for_all_counters(verb)
  for _, kind in ipairs({ "INSN", "OPERAND", "REGISTER" }) do
    ms["USAGE_ANALYSIS_" .. kind .. "_" .. verb]()
  end
end

local function read_usage(usage)
  local calls, figures = 0, { usage.insn, usage.bigram.CALL, usage.operand.ADD, usage.register[1] }
  for _, f in ipairs(usage.functions) do
    if is_subject(f.source) then figures["line " .. f.line] = f.instructions end
    if is_subject(f.source) and f.line == LEAF_LINE then calls = f.calls end
  end
  return calls, figures
end

instruments.counters = {
  run = function()
    for_all_counters("CLEAR")
    local _ <close> = setmetatable({}, { __close = function() for_all_counters("STOP") end })
    for_all_counters("START")
    return subject()
  end,
  read = function() return read_usage(ms.usage()) end,
}

local counted
instruments.count = {
  run = function()
    local result
    counted, result = ms.count(subject)
    return result
  end,
  read = function() return read_usage(counted or error("no usage, for lack of memory")) end,
}

-- Calls `f` between a switch's start and stop.
function instruments.under(switch, options, f, ...)
  switch.clear()
  local _ <close> = setmetatable({}, { __close = switch.stop })
  switch.start(options)
  return f(...)
end

instruments.coverage = {
  run = function() return instruments.under(ms.coverage, nil, subject) end,
  read = function()
    for _, source in ipairs(ms.coverage.snapshot()) do
      if is_subject(source.source) then
        return source.lines[LEAF_LINE + 1], { source.lines, source.branches }
      end
    end
    return 0, {}
  end,
}

local function tracing(filter, ...)
  local events, calls, others = { ... }, 0, 0
  events[#events + 1] = function(ev)
    if ev.event == "call" and ev.line == LEAF_LINE and is_subject(ev.source) then
      calls = calls + 1
    elseif is_subject(ev.source) then
      others = others + 1
    end
  end
  return {
    run = function()
      calls, others = 0, 0
      return ms.tracepoint(table.unpack(events)):with(filter, subject)
    end,
    read = function() return calls, { others } end,
  }
end

instruments.tracepoint = tracing({}, "line", "call", "return", "error", "yield", "load")
instruments.filter = tracing({ source = "*/subject.lua" }, "call", "branch")

instruments.profiler = {
  run = function()
    local options = { mode = "alloc", interval = 1 }
    return instruments.under(ms.profiler, options, ms.label, "key", "value", subject)
  end,
  read = function()
    local profile, objects = ms.profiler.snapshot(), 0
    if profile.dropped > 0 then error("samples were dropped, for lack of memory") end
    for _, stack in ipairs(profile.stacks) do
      local frame = stack.frames[1]
      if frame and frame.line == LEAF_LINE + 2 and is_subject(frame.source) then
        assert(stack.labels.key == "value", "a sample has lost its label")
        objects = objects + stack.objects
      end
    end
    return objects, {}
  end,
}

local function read_timeline()
  local trace, calls, figures = ms.timeline.snapshot(), 0, {}
  if trace.dropped > 0 then error("events were dropped, for lack of memory") end
  for _, row in ipairs(trace.latencies) do
    if row.name == OTHERS then error("names were dropped, for lack of memory") end
    if row.name == "round" or row.name == "failing" then figures[row.name] = row.count end
    if is_subject(row.place) and row.place:find(":" .. LEAF_LINE .. "$") then
      calls = calls + row.count
    end
  end
  for _, row in ipairs(trace.spans) do
    if row.tags[OTHERS] then error("names were dropped, for lack of memory") end
    local key = is_subject(row.place) and row.place or row.tags.note
    if key then figures["kept " .. key] = (figures["kept " .. key] or 0) + 1 end
  end
  return calls, figures
end

local function timeline(keep)
  local options = { calls = true, capacity = 512, keep = keep }
  return {
    run = function() return instruments.under(ms.timeline, options, subject, span) end,
    read = read_timeline,
  }
end

instruments.timeline = timeline("all")
instruments.keep = timeline("1ns")

return instruments
