local statistics = {}

---@param values number[]
---@return number
function statistics.median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

--- Pairing each round with itself cancels the machine's slow drifts.
---@param values number[]
---@param baselines number[]
---@return number
function statistics.median_ratio(values, baselines)
  local ratios = {}
  for round, value in ipairs(values) do ratios[round] = value / baselines[round] end
  return statistics.median(ratios)
end

---@param values number[]
---@param baselines number[]
---@return number
function statistics.median_difference(values, baselines)
  local differences = {}
  for round, value in ipairs(values) do differences[round] = value - baselines[round] end
  return statistics.median(differences)
end

---@param values number[]
---@return number
function statistics.geometric_mean(values)
  local logarithms = 0
  for _, value in ipairs(values) do logarithms = logarithms + math.log(value) end
  return math.exp(logarithms / #values)
end

return statistics
