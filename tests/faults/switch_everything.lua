-- A prelude, for LUA_INIT, that adds every other instrument to what the oracle's scenarios switch.
-- The oracle has none of them, and there a C function that does nothing stands in for each, so that
-- both interpreters run the same instructions.
local ms = require "moonscope"
local modes = require "oracle.modes"
local actions = require "oracle.switches".actions

local is_oracle = not ms.tracepoint
local events = 0

local function notice() events = events + 1 end

local function inspect(ev)
  events = events + #ev:traceback()
  ev:locals()
  return ms.DISABLE
end

local function tracepoint(...)
  return is_oracle and {} or ms.tracepoint(...)
end

local tracepoints = {
  tracepoint(notice),
  tracepoint("line", notice),
  tracepoint("line", "call", "return", notice),
  tracepoint("instruction", "branch", notice),
  tracepoint("line", "return", "error", "yield", inspect),
}

local stops = {}

local function add(weight, f, ...)
  local arguments = { 0, 0 }
  if f then arguments = { ... } else f = rawequal end
  local first, second = table.unpack(arguments)
  local function action() f(first, second) end
  for _ = 1, weight do actions[#actions + 1] = action end
  return action
end

-- Aims at whatever is running. A C function cannot be a target, and is refused.
local function add_aimed(tp)
  local enable = tp.enable or rawequal
  actions[#actions + 1] = function() pcall(enable, tp, { thread = coroutine.running() }) end
  for level = 2, 3 do
    actions[#actions + 1] = function()
      pcall(enable, tp, { target = (debug.getinfo(level, "f") or {}).func })
    end
    actions[#actions + 1] = function()
      local line = (debug.getinfo(level, "l") or {}).currentline
      pcall(enable, tp, { source = "random.lua", line = line })
    end
  end
end

for _, tp in ipairs(tracepoints) do
  add(3, tp.enable, tp)
  add(2, tp.enable, tp, { source = "rand*.lua" })
  add(1, tp.enable, tp, { source = "no/such/file.lua" })
  add(1, tp.rearm, tp)
  add_aimed(tp)
  stops[#stops + 1] = add(24, tp.disable, tp)
end

local function add_switch(switch, ...)
  for _, options in ipairs({ ... }) do
    local stop, start = add(0, switch.stop), add(0, switch.start, options[1])
    for _ = 1, 3 do actions[#actions + 1] = function() stop() start() end end
  end
  add(1, switch.clear)
  add(1, switch.snapshot)
  stops[#stops + 1] = add(20, switch.stop)
end

add_switch(ms.coverage or {}, {}, {})
add_switch(ms.profiler or {}, { { hz = 10000 } }, { { mode = "wall", hz = 10000 } },
  { { mode = "alloc", interval = 64 } })
add_switch(ms.timeline or {}, { { calls = true, capacity = 256, keep = "all" } },
  { { calls = true, capacity = 256, keep = "p50" } })
add(2, ms.mark, "mark")

-- Each is a function and two arguments that call what comes after them.
local blocks = is_oracle and {} or {
  { ms.label, "key", "value" },
  { tracepoints[3].with, tracepoints[3], { source = "random.lua" } },
  { pcall, tracepoints[1].without, tracepoints[1] },
  { pcall, pcall, ms.count },
}
for index = #blocks + 1, 5 do blocks[index] = { pcall, pcall, pcall } end

local programs = 0

for _, name in ipairs({ "ticked", "hooked" }) do
  local mode = modes[name]
  modes[name] = function(source, chunk_name, seed)
    local block, output, snapshot = blocks[(seed + seed // 5) % #blocks + 1], nil, nil
    block[1](block[2], block[3], function() output, snapshot = mode(source, chunk_name, seed) end)
    for _, stop in ipairs(stops) do stop() end
    programs = programs + 1
    return assert(output, "the program failed"), snapshot
  end
end

-- What a driver writes to stderr fails its test.
package.loaded["faults.switch_everything"] = setmetatable({}, {
  __gc = function()
    if not is_oracle and events < programs then io.stderr:write("the tracepoints did not fire") end
  end,
})
