-- `span_calls.lua idle|calls|count PROGRAM` runs a program, with every call on the timeline unless
-- it is idle. With `count`, the last line printed is the number of spans.
local ms = require "moonscope"

local case, program = ...

if case ~= "idle" then ms.timeline.start({ calls = true }) end
assert(loadfile(program))("brief")
ms.timeline.stop()

if case == "count" then
  local spans = 0
  for _, latency in ipairs(ms.timeline.snapshot().latencies) do spans = spans + latency.count end
  print(spans)
end
