-- `unheard.lua CASE PROGRAM` runs a program beside a tracepoint that hears next to nothing of it.
local ms = require "moonscope"

local case, program = ...
local EVENTS_BEFORE_DISABLE = 10000

local function never_called() end
local never_resumed = coroutine.create(never_called)
local function complain(ev) error(("a %s event passed the filter"):format(ev.event)) end
local function silence() return ms.DISABLE end

local function disable_while_running()
  local left, tp = EVENTS_BEFORE_DISABLE, nil
  tp = ms.tracepoint(function()
    left = left - 1
    if left == 0 then tp:disable() end
  end)
  tp:enable()
end

---@type table<string, function>
local CASES = {
  idle = function() end,
  target = function() ms.tracepoint(complain):enable({ target = never_called }) end,
  source = function() ms.tracepoint(complain):enable({ source = "elsewhere/*.lua" }) end,
  thread = function() ms.tracepoint(complain):enable({ thread = never_resumed }) end,
  silenced_lines = function() ms.tracepoint("line", silence):enable() end,
  silenced = function() ms.tracepoint(silence):enable() end,
  disabled = disable_while_running,
}

CASES[case]()
dofile(program)
assert(ms.instrumented() == (case ~= "idle" and case ~= "disabled"), "the wrong state was timed")
