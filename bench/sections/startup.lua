-- What a run costs before and after the script's own work.
local display = require "harness.display"
local statistics = require "harness.statistics"

local COUNT_UNDER_MS = 10
local RUNS_PER_ROUND = 10

---@param bench Bench
return function(bench)
  local variants = { bench.variant.stock, bench.variant.idle, bench.variant.count }
  print("Start-up: median wall time on an empty script")
  local samples = bench.runner:interleave(variants, bench.folder .. "/workloads/empty.lua",
    bench.runner.rounds * RUNS_PER_ROUND)

  local milliseconds = {}
  for _, variant in ipairs(variants) do
    milliseconds[variant.name] = statistics.median(samples[variant.name].wall) * 1e3
    display.row(variant.name, { ("%.2f ms"):format(milliseconds[variant.name]) })
  end
  display.verdict(("count, under %d ms"):format(COUNT_UNDER_MS),
    milliseconds.count < COUNT_UNDER_MS, ("%.2f ms"):format(milliseconds.count))
end
