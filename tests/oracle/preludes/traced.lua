-- A tracepoint on the default events is on throughout.
local ms = require "moonscope"
local assert = assert

local events = 0
local tp = ms.tracepoint(function() events = events + 1 end)
tp:enable()

return function()
  assert(tp:disable() and events > 1000000, "the suite was not traced")
  return "passed, with " .. events .. " events"
end
