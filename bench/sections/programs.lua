-- Whole programs under each variant.
local List = require "pl.List"
local display = require "harness.display"
local statistics = require "harness.statistics"

local show = display.ratio

---@class Column
---@field title string
---@field variant Variant
---@field baseline string
---@field ratios number[] one for each program

---@param bench Bench
---@return Column[]
local function columns_for(bench)
  local columns, chosen = List(), {}
  local function add(title, variant, baseline)
    columns:append({ title = title, variant = variant, baseline = baseline, ratios = List() })
  end
  for _, variant in ipairs(bench.variants) do
    chosen[variant.name] = true
    if variant ~= bench.variants[1] then add(variant.name, variant, bench.variants[1].name) end
    if variant.also and chosen[variant.also.against] then
      add(variant.name .. "/" .. variant.also.against, variant, variant.also.against)
    end
  end
  return columns
end

---@param column Column
---@param targets Targets
---@param programs string[]
local function judge(column, targets, programs)
  if targets.mean_at_most then
    local mean = statistics.geometric_mean(column.ratios)
    display.verdict(("%s, geometric mean at most %.2f"):format(column.title, targets.mean_at_most),
      mean <= targets.mean_at_most, show(mean))
  end
  if targets.each_at_most then
    display.verdict_on_worst(column.title, targets.each_at_most, column.ratios, programs)
  end
end

---@param bench Bench
return function(bench)
  local stock, columns = bench.variants[1].name, columns_for(bench)
  print(("Programs: %s time with %s as 1, the median of each round's ratio (rounds: %d)"):format(
    bench.runner.clock, stock, bench.runner.rounds))
  for _, variant in ipairs(bench.variants) do
    print(("  %-8s %s"):format(variant.name, variant.about))
  end
  display.row("", columns:map(function(column) return column.title end):put(stock))

  for _, program in ipairs(bench.programs) do
    local samples = bench.runner:time(bench.variants,
      ("%s/programs/%s.lua"):format(bench.folder, program))
    local cells = List({ ("%.3f s"):format(statistics.median(samples[stock])) })
    for _, column in ipairs(columns) do
      local ratio = statistics.median_ratio(samples[column.variant.name],
        samples[column.baseline])
      column.ratios:append(ratio)
      cells:append(show(ratio))
    end
    display.row(program, cells)
  end

  display.row("geometric mean", columns:map(function(column)
    return show(statistics.geometric_mean(column.ratios))
  end):put(show(1)))
  for _, column in ipairs(columns) do
    local variant = column.variant
    judge(column, column.baseline == stock and variant or variant.also, bench.programs)
  end
end
