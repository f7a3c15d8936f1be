-- What it costs to turn the counters on and off in a large program.
local OrderedMap = require "pl.OrderedMap"
local display = require "harness.display"
local statistics = require "harness.statistics"

local PAIR, PAIR_UNDER_NS = "INSN START and STOP", 1000

---@param bench Bench
return function(bench)
  print("Switching: median CPU time around a small block, with 100,000 other functions counted")
  local samples = OrderedMap()
  for round = 1, bench.runner.rounds do
    display.progress(("switching: round %d of %d"):format(round, bench.runner.rounds))
    local output = bench.runner:run(bench.variant.idle, bench.folder .. "/workloads/switching.lua")
    for name, nanoseconds in output:gmatch("([^\t]+)\t(%S+)\n") do
      samples:set(name, samples[name] or {})
      samples[name][round] = tonumber(nanoseconds)
    end
  end
  display.progress("")

  for name, values in samples:iter() do
    display.row(name, { ("%.0f ns"):format(statistics.median(values)) })
  end
  local pair = statistics.median(samples[PAIR])
  display.verdict(("%s, under %d ns"):format(PAIR, PAIR_UNDER_NS), pair < PAIR_UNDER_NS,
    ("%.0f ns"):format(pair))
end
