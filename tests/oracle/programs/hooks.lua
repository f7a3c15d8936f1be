-- The program's own hooks: their instructions count, and they see what they see on stock Lua.
-- luacheck: ignore 542
local function leaf(a, ...) return a, ... end
local function loop_first(n) repeat n = n - 1 until n == 0 end
local function step(limit, i) if i < limit then return i + 1 end end
local object = setmetatable({}, { __add = function() return 1 end, __lt = function() end,
  __close = function() end })

local function subject(midway)
  local sum = 0
  for i = 1, 2 do
    if i == 1 then sum = sum + leaf(i) else midway() end
    if i > 1 then end
  end
  for i in step, 2, 0 do
    local _ <close> = object
    sum = sum + (object + i)
  end
  loop_first(2)
  local flag = object < object or sum > 1
  return leaf(flag and { sum })
end

local function nothing() end
local events
local function record(event, line) events[#events + 1] = line or event end

for _, setting in ipairs({ { "l" }, { "c" }, { "r" }, { "", 1 }, { "", 5 }, { "crl", 3 } }) do
  local function install() debug.sethook(record, table.unpack(setting)) end
  -- The hook is set before the call, in the middle of it, and removed in the middle of it.
  local plans = { { install, nothing }, { nothing, install }, { install, debug.sethook } }
  for _, plan in ipairs(plans) do
    events = {}
    plan[1]()
    subject(plan[2])
    debug.sethook()
    print(table.concat(events, ","))
  end
end

-- An error from the nth event, for every n: the instruction about to run is never dispatched.
local function interrupt(nth, mask, count)
  debug.sethook(function()
    nth = nth - 1
    if nth == 0 then
      debug.sethook()
      error("interrupted", 0)
    end
  end, mask, count)
  subject(nothing)
  debug.sethook()
end
for _, setting in ipairs({ { "l" }, { "c" }, { "r" }, { "", 1 } }) do
  local nth = 1
  while not pcall(interrupt, nth, table.unpack(setting)) do nth = nth + 1 end
  print(nth)
  print(coroutine.resume(coroutine.create(interrupt), nth // 2, table.unpack(setting)))
end

-- A hook set on a coroutine while it is suspended in the middle of a function.
events = {}
local thread = coroutine.create(subject)
coroutine.resume(thread, coroutine.yield)
debug.sethook(thread, record, "crl")
coroutine.resume(thread)
print(table.concat(events, ","))
