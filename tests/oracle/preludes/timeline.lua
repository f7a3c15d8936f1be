-- The timeline records every call throughout.
local ms = require "moonscope"
local assert, ipairs = assert, ipairs

ms.timeline.start({ calls = true, capacity = 4096 })

return function()
  assert(ms.timeline.running(), "the timeline has stopped")
  local trace, spans = ms.timeline.snapshot(), 0
  for _, latency in ipairs(trace.latencies) do spans = spans + latency.count end
  assert(spans > 1000000, "the suite was not recorded")
  local open = 0
  for _, span in ipairs(trace.spans) do
    if span.track == 1 and span.unfinished then open = open + 1 end
  end
  assert(open == 1, "calls other than this one are still open")
  return "passed, with " .. spans .. " spans"
end
