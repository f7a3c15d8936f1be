-- Prints lines of a name and a figure: the nanoseconds for one turn of each loop, as the least of
-- many short runs, and then the bytes that Lua's spans allocated.
local ms = require "moonscope"
local c = require "span_costs"

local RUNS, TURNS = 300, 20000

---@param open fun(name: string): any
---@return fun(turns: integer)
local function closing_loop(open)
  return function(turns)
    for _ = 1, turns do local _ <close> = open("work") end
  end
end

local CASES = {
  { name = "clock", loop = c.clock_loop },
  { name = "c_span", loop = c.span_loop, options = {} },
  { name = "c_keep", loop = c.span_loop, options = { keep = "p99" } },
  { name = "c_stopped", loop = c.span_loop },
  { name = "empty", loop = closing_loop(c.empty_closable) },
  { name = "lua_span", loop = closing_loop(ms.span), options = {} },
  { name = "lua_stopped", loop = closing_loop(ms.span) },
}

for _ = 1, RUNS do
  for _, case in ipairs(CASES) do
    if case.options then ms.timeline.start(case.options) end
    local started = c.nanoseconds()
    case.loop(TURNS)
    case.least = math.min(case.least or math.huge, (c.nanoseconds() - started) / TURNS)
    ms.timeline.stop()
  end
end
for _, case in ipairs(CASES) do print(case.name, case.least) end

local loop = closing_loop(ms.span)
ms.timeline.start({})
collectgarbage("stop")
loop(1)
local before = collectgarbage("count")
loop(TURNS)
print("allocated", (collectgarbage("count") - before) * 1024)
