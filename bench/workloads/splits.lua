-- Profiles programs whose parts are also timed by the system's clocks. Prints a line for each part:
-- the split, the part, its measured share, its sampled share, and the split's number of samples.
-- Both shares are of the measured whole, so that samples which are lost show too.
local ms = require "moonscope"
local time = require "true_time"

local clock, measured

--- Calls `f`, and adds its time to a part, which has the name of a function in the profile.
---@param part string
---@param f function
local function timed(part, f, ...)
  local start = clock()
  f(...)
  measured[part] = (measured[part] or 0) + clock() - start
end

-- Uneven lengths keep the parts from falling in step with the samples.
local function about(count) return math.random(count // 2, count * 3 // 2) end

local function flat_loop(count)
  local x = 0
  for i = 1, count do x = x + i end
end

local function leaf(x) return x + 1 end

local function leaf_calls(count)
  local x = 0
  for _ = 1, count do x = leaf(x) end
end

local function worker()
  while true do
    local x = 0
    for i = 1, about(20000000) do x = x + i end
    coroutine.yield()
  end
end

local function descend(depth)
  if depth > 0 then descend(depth - 1) end
  local x = 0
  for i = 1, 1000 do x = x + i end
end

local function deep_root() descend(10000) end

local function burst(count)
  local x = 0
  for i = 1, count do x = x + i end
end

local function make_garbage()
  local kept = {}
  for i = 1, 2000000 do kept[i % 50000] = { i } end
  return kept
end

local function thread_chunk(name, count)
  return ("local function %s() local x = 0 for i = 1, %d do x = x + i end end %s()")
    :format(name, count, name)
end

local function beside_flat_loop(part, f, ...)
  timed(part, f, ...)
  timed("flat_loop", flat_loop, about(8000000))
end

local resume_worker = coroutine.wrap(worker)

--- `round` is repeated for `seconds` of the process's CPU time. Parts that are shorter than a
--- period are sampled at random, and need more.
---@type { name: string, seconds: number, mode?: string, round: function }[]
local SPLITS = {
  { name = "tiny leaves", seconds = 3, round = function()
    beside_flat_loop("leaf_calls", leaf_calls, about(3000000))
  end },
  { name = "one long C call", seconds = 0, round = function()
    timed("string.find", string.find, ("xy"):rep(12000), "[xy]*z")
    timed("flat_loop", flat_loop, 300000000)
  end },
  { name = "coroutines", seconds = 3, round = function()
    beside_flat_loop("worker", resume_worker)
  end },
  { name = "collection", seconds = 10, round = function()
    local part = "(garbage collector)"
    measured[part] = (measured[part] or 0) + time.in_collector(make_garbage)
  end },
  { name = "10,000 deep", seconds = 3, round = function()
    beside_flat_loop("deep_root", deep_root)
    measured.descend = measured.deep_root
  end },
  { name = "bursts and sleeps", seconds = 10, round = function()
    timed("burst", burst, about(300000))
    time.nap(math.random() / 1000)
    timed("flat_loop", flat_loop, about(100000))
    time.nap(math.random() / 1000)
  end },
  { name = "four OS threads", seconds = 0, round = function()
    measured.first, measured.second, measured.third, measured.fourth = time.on_threads(
      thread_chunk("first", 100000000), thread_chunk("second", 200000000),
      thread_chunk("third", 300000000), thread_chunk("fourth", 400000000))
  end },
  { name = "brief OS threads", seconds = 10, round = function()
    measured.brief = (measured.brief or 0) + time.on_threads(thread_chunk("brief", about(500000)))
    timed("flat_loop", flat_loop, about(500000))
  end },
  { name = "blocked, by wall", seconds = 1, mode = "wall", round = function()
    beside_flat_loop("true_time.nap", time.nap, math.random() / 10)
  end },
}

for _, split in ipairs(SPLITS) do
  local whole_clock = split.mode == "wall" and time.wall or os.clock
  clock, measured = split.mode == "wall" and time.wall or time.cpu, {}
  ms.profiler.clear()
  ms.profiler.start({ mode = split.mode })
  local start, finish = whole_clock(), os.clock() + split.seconds
  repeat split.round() until os.clock() >= finish
  local whole = whole_clock() - start
  ms.profiler.stop()

  local profile, sampled = ms.profiler.snapshot(), {}
  for _, row in ipairs(profile.functions) do
    sampled[row.name] = (sampled[row.name] or 0) + row.total
  end
  for part, seconds in require("pl.tablex").sort(measured) do
    print(split.name, part, seconds / whole, (sampled[part] or 0) / whole, profile.samples)
  end
end
