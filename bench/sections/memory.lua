-- What code that never runs costs in memory.
local display = require "harness.display"
local statistics = require "harness.statistics"

---@type Variant
local switches_on = {
  name = "switches on",
  about = "moonscope-lua with all three counters on, and no recording to save",
  command = { "$BUILD/bin/moonscope-lua", "-e", [[
    local ms = require "moonscope"
    ms.USAGE_ANALYSIS_INSN_START()
    ms.USAGE_ANALYSIS_OPERAND_START()
    ms.USAGE_ANALYSIS_REGISTER_START()
  ]] },
}

---@param bench Bench
return function(bench)
  local variants = { bench.variant.stock, bench.variant.idle, switches_on, bench.variant.count }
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
