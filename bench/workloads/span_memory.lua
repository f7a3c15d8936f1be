-- `span_memory.lua off|spans|calls COROUTINES TURNS` keeps coroutines alive, each within a span,
-- and resumes them all TURNS times. The ring is filled first, so it is in every case's peak.
local ms = require "moonscope"

local case, n_coroutines, turns = arg[1], tonumber(arg[2]), tonumber(arg[3])
local DEFAULT_CAPACITY = 1 << 18

local function serve()
  while true do
    local _ <close> = ms.span("request")
    coroutine.yield()
  end
end

ms.timeline.start({ calls = case == "calls" })
for _ = 1, DEFAULT_CAPACITY do ms.mark("filler") end
if case == "off" then ms.timeline.stop() end

collectgarbage("stop")
local coroutines = {}
for index = 1, n_coroutines do coroutines[index] = coroutine.create(serve) end
for _ = 1, turns do
  for index = 1, n_coroutines do assert(coroutine.resume(coroutines[index])) end
end
os.exit(true)
