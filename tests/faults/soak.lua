-- Usage, from tests/: moonscope-lua faults/soak.lua [SECONDS [PAUSE]]
-- Keeps every instrument at work for that long, asleep for PAUSE seconds after each round, and
-- fails unless memory is flat. With no arguments it does the fewest rounds that it can judge.
local ms = require "moonscope"
local burst = dofile("faults/burst.lua")

local SECONDS, PAUSE = tonumber(arg[1] or 0), tonumber(arg[2] or 0)
local BURSTS_PER_ROUND, FEWEST_ROUNDS = 10, 12
local SLACK = { heap = 16 << 10, allocated = 128 << 10 }

local path, started, rounds = os.tmpname(), os.time(), 0

-- The least of each measure in the middle half of the run, and in the last quarter. A leak raises
-- the least; caches and garbage raise only the most.
local early, late = {}, {}

local function note(least)
  collectgarbage()
  collectgarbage()
  local memory = ms.memory()
  for measure in pairs(SLACK) do
    least[measure] = memory[measure] and math.min(least[measure] or math.huge, memory[measure])
  end
end

repeat
  for _ = 1, BURSTS_PER_ROUND do burst(path) end
  rounds = rounds + 1
  local done = SECONDS > 0 and (os.time() - started) / SECONDS or rounds / FEWEST_ROUNDS
  if done >= 0.75 then note(late) elseif done >= 0.25 then note(early) end
  if PAUSE > 0 then os.execute("sleep " .. PAUSE) end
until done >= 1
os.remove(path)

print(("%d bursts in %d s"):format(rounds * BURSTS_PER_ROUND, os.time() - started))
assert(early.heap, "the run was too short to judge")
for measure, before in pairs(early) do
  print(("%s: %d bytes, then %d"):format(measure, before, late[measure]))
  assert(late[measure] <= before + SLACK[measure], "memory is not flat")
end
