-- What each mode of the profiler costs at its default rate, and what detached probes do.
local List = require "pl.List"
local display = require "harness.display"
local statistics = require "harness.statistics"

-- Each is a column, and a target for its geometric mean.
local COMPARISONS = List({
  { of = "cpu", to = "idle", at_most = 1.03 },
  { of = "cpu", to = "stock", at_most = 1.00 },
  { of = "wall", to = "idle", at_most = 1.10 },
  { of = "wall", to = "stock" },
  { of = "alloc", to = "idle", at_most = 1.10 },
  { of = "alloc", to = "stock" },
})

---@param mode string
---@return Variant
local function profiled(mode)
  local start = ("require 'moonscope'.profiler.start({ mode = '%s' })"):format(mode)
  return { name = mode, about = "profiled", command = { "$BUILD/bin/moonscope-lua", "-e", start } }
end

---@param bench Bench
return function(bench)
  local variants = List({ bench.variant.stock, bench.variant.idle })
    :extend(List({ "cpu", "wall", "alloc" }):map(profiled))
  local comparisons = COMPARISONS:clone()
  if bench.build_without_probes then
    local interpreter = bench.build_without_probes .. "/bin/moonscope-lua"
    variants:append({ name = "bare", about = "without probes", command = { interpreter } })
    comparisons:append({ of = "idle", to = "bare", at_most = 1.01 })
  end
  print(("Profiling: wall time, the median of each round's ratio (rounds: %d)")
    :format(bench.runner.rounds))
  print(bench.build_without_probes and "  bare is the build without probes"
    or "  To see what probes cost, pass --build-without-probes.")
  local titles = comparisons:map(function(each) return each.of .. "/" .. each.to end)
  display.row("", titles)

  local rows = List(bench.programs):map(function(program)
    -- By the wall clock, since the profiler has a thread that needs a core of its own.
    local samples = bench.runner:time(variants,
      ("%s/programs/%s.lua"):format(bench.folder, program), "wall")
    local ratios = comparisons:map(function(each)
      return statistics.median_ratio(samples[each.of], samples[each.to])
    end)
    display.row(program, ratios:map(display.ratio))
    return ratios
  end)

  local means = List.range(#comparisons):map(function(column)
    return statistics.geometric_mean(rows:map(function(ratios) return ratios[column] end))
  end)
  display.row("geometric mean", means:map(display.ratio))
  for column, each in ipairs(comparisons) do
    if each.at_most then
      display.verdict(("%s, geometric mean at most %.2f"):format(titles[column], each.at_most),
        means[column] <= each.at_most, display.ratio(means[column]))
    end
  end
end
