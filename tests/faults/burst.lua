-- Returns a function that runs the subject with every instrument on, takes every snapshot, saves to
-- a path, and checks the figures that belong to its own state. Each call loads a new chunk too.
local ms = require "moonscope"
local instruments = dofile("faults/instruments.lua")

local CALLS_PER_RUN = 6

local bursts = 0

local function run(name)
  instruments.tally.calls = 0
  assert(instruments[name].run() == 21, "the program's result has changed")
  local calls = instruments[name].read()
  assert(calls == CALLS_PER_RUN, ("%s saw %d calls"):format(name, calls))
end

-- The instruments that are checked run within others that stay on.
local function run_all(path)
  local watcher = ms.tracepoint(function() end)
  ms.coverage.start()
  ms.timeline.start({ calls = true, capacity = 512, keep = "p50" })
  ms.count(watcher.with, watcher, function()
    for _, name in ipairs({ "counters", "count", "tracepoint", "filter" }) do run(name) end
    assert(load("return " .. bursts, "=new"))() -- One name, since the timeline keeps every name.
    ms.link_in(ms.link_out())
    ms.save(path)
  end)
  for _, name in ipairs({ "coverage", "timeline", "keep" }) do run(name) end
end

-- The profiler is the whole process's, so others may switch it at any moment.
return function(path)
  bursts = bursts + 1
  local mode = ({ "cpu", "wall", "alloc" })[bursts % 3 + 1]
  ms.profiler.stop()
  local started, refusal = pcall(ms.profiler.start, { mode = mode })
  assert(started or refusal:find("running"), refusal)
  ms.label("mode", mode, run_all, path)
  local profile = ms.profiler.snapshot()
  local samples = 0
  for _, stack in ipairs(profile.stacks) do samples = samples + stack.samples end
  assert(samples <= profile.samples, "the stacks have more samples than the profile")
  if bursts % 10 == 0 then ms.profiler.clear() end
end
