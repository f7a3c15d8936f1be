-- What code that never runs costs in memory.
local display = require "harness.display"
local statistics = require "harness.statistics"

---@param bench Bench
return function(bench)
  local variants = { bench.variant.stock, bench.variant.idle, bench.variant.counting,
    bench.variant.count }
  print("Memory: peak resident size of the largest process, loading much code and running little")
  local samples = bench.runner:interleave(variants, bench.folder .. "/workloads/large_chunk.lua")
  for _, variant in ipairs(variants) do
    local peaks = samples[variant.name].peak_kib
    display.row(variant.name, {
      ("%.1f MiB"):format(statistics.median(peaks) / 1024),
      display.ratio(statistics.median_ratio(peaks, samples.stock.peak_kib)),
    })
  end
end
