-- The profiler's shares, at its default rate, against those that the system's clocks give.
local display = require "harness.display"

local MAX_POINTS = 3

---@type Variant
local with_clocks = {
  name = "accuracy",
  about = "moonscope-lua with the true_time module",
  command = { "$BUILD/bin/moonscope-lua" },
  env = { LUA_CPATH_5_4 = "$BUILD/bench/?.so;;" },
}

---@param bench Bench
return function(bench)
  print("Accuracy: each part's share of CPU time, or of wall time, in percent (one run)")
  bench.runner.progress("splits.lua")
  local output = bench.runner:run(with_clocks, bench.folder .. "/workloads/splits.lua")
  bench.runner.progress("")

  display.row("", { "measured", "sampled", "points off", "samples" })
  local worst, worst_part, last_split = -1, nil, nil
  for split, part, measured, sampled, samples in output:gmatch("(.-)\t(.-)\t(.-)\t(.-)\t(.-)\n") do
    if split ~= last_split then display.row(split, { "", "", "", samples }) end
    last_split = split
    local points = 100 * math.abs(sampled - measured)
    display.row("  " .. part,
      { ("%.1f"):format(100 * measured), ("%.1f"):format(100 * sampled), ("%.1f"):format(points) })
    if points > worst then worst, worst_part = points, split .. ": " .. part end
  end
  display.verdict(("each share within %d points"):format(MAX_POINTS), worst <= MAX_POINTS,
    ("%.1f (%s)"):format(worst, worst_part))
end
