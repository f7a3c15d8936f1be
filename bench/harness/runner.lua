-- Runs scripts under variants, and times them.
local utils = require "pl.utils"

---@class Samples each list has one figure for each round
---@field wall number[] seconds
---@field cpu number[] seconds
---@field peak_kib number[]

---@class Runner
---@field build string the build folder
---@field stopwatch string
---@field rounds integer
---@field progress fun(text: string)
local Runner = {}
Runner.__index = Runner

---@param settings Runner
---@return Runner
function Runner.new(settings)
  return setmetatable(settings, Runner)
end

--- Raises an error unless the script succeeds.
---@param variant Variant
---@param script string
---@return string output
---@return { wall: number, cpu: number, peak_kib: number }
function Runner:run(variant, script)
  local words = { "env" }
  local function add(word) words[#words + 1] = word:gsub("%$(%u+)", { BUILD = self.build }) end
  for name, value in pairs(variant.env or {}) do add(name .. "=" .. value) end
  words[#words + 1] = self.stopwatch
  for _, word in ipairs(variant.command) do add(word) end
  words[#words + 1] = script

  local pipe = assert(io.popen(utils.quote_arg(words)))
  local printed = pipe:read("a")
  local ok, _, status = pipe:close()
  if not ok then
    error(("%s ended with status %d as %s"):format(script, status, variant.name), 0)
  end
  local output, wall, cpu, peak = printed:match("^(.*)\n(%S+) (%S+) (%S+)\n$")
  return output, { wall = tonumber(wall), cpu = tonumber(cpu), peak_kib = tonumber(peak) }
end

--- Runs every variant in each round, starting one further along each time.
--- Raises an error if any run prints something other than the first variant's first run did.
---@param variants Variant[]
---@param script string
---@param rounds? integer in place of the runner's own
---@return table<string, Samples> by variant name
function Runner:interleave(variants, script, rounds)
  rounds = rounds or self.rounds
  local samples, expected = {}, nil
  for _, variant in ipairs(variants) do
    samples[variant.name] = { wall = {}, cpu = {}, peak_kib = {} }
  end
  for round = 1, rounds do
    for turn = 1, #variants do
      local variant = variants[(round + turn - 2) % #variants + 1]
      self.progress(("%s: round %d of %d, %s"):format(script:match("[^/]*$"), round, rounds,
        variant.name))
      local output, figures = self:run(variant, script)
      expected = expected or output
      if output ~= expected then
        error(("%s printed %q as %s, but %q as %s"):format(script, output, variant.name, expected,
          variants[1].name), 0)
      end
      for name, figure in pairs(figures) do samples[variant.name][name][round] = figure end
    end
  end
  self.progress("")
  return samples
end

return Runner
