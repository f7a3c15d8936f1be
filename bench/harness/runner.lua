-- Runs scripts under variants, and times them.
local utils = require "pl.utils"

---@class Samples each list has one figure for each round
---@field wall number[] seconds
---@field cpu number[] seconds
---@field peak_kib number[]

---@alias Clock "wall"|"shared"

---@class Runner
---@field build string the build folder
---@field stopwatch string
---@field rounds integer
---@field clock Clock
---@field progress fun(text: string)
local Runner = {}
Runner.__index = Runner

---@param settings Runner
---@return Runner
function Runner.new(settings)
  return setmetatable(settings, Runner)
end

---@class Figures
---@field wall number
---@field cpu number
---@field peak_kib number

---@param runner Runner
---@param variant Variant
---@param script string
---@param wrapper string[] the words before the stopwatch
---@return fun(): string, Figures finish waits, and raises an error unless the script succeeded
local function start(runner, variant, script, wrapper)
  local words = { "env" }
  local function add(word) words[#words + 1] = word:gsub("%$(%u+)", { BUILD = runner.build }) end
  for name, value in pairs(variant.env or {}) do add(name .. "=" .. value) end
  for _, word in ipairs(wrapper) do add(word) end
  words[#words + 1] = runner.stopwatch
  for _, word in ipairs(variant.command) do add(word) end
  words[#words + 1] = script

  local pipe = assert(io.popen(utils.quote_arg(words)))
  return function()
    local printed = pipe:read("a")
    local ok, _, status = pipe:close()
    if not ok then
      error(("%s ended with status %d as %s"):format(script, status, variant.name), 0)
    end
    local output, wall, cpu, peak = printed:match("^(.*)\n(%S+) (%S+) (%S+)\n$")
    return output, { wall = tonumber(wall), cpu = tonumber(cpu), peak_kib = tonumber(peak) }
  end
end

--- Raises an error unless the script succeeds.
---@param variant Variant
---@param script string
---@return string output
---@return Figures
function Runner:run(variant, script)
  return start(self, variant, script, {})()
end

---@return string[]
local function on_one_core()
  local cores = assert(utils.readfile("/proc/self/status")):match("Cpus_allowed_list:%s*(%S+)")
  return { "taskset", "--cpu-list", cores:match("%d+$") }
end

--- Runs every variant in each round, starting one further along each time.
--- Raises an error if any run prints something other than the first variant's first run did.
---@param runner Runner
---@param variants Variant[]
---@param script string
---@param rounds integer
---@param at_once boolean
---@return table<string, Samples> by variant name
local function run_rounds(runner, variants, script, rounds, at_once)
  local samples, expected = {}, nil
  for _, variant in ipairs(variants) do
    samples[variant.name] = { wall = {}, cpu = {}, peak_kib = {} }
  end
  for round = 1, rounds do
    local order, started = {}, {}
    for turn = 1, #variants do
      order[turn] = variants[(round + turn - 2) % #variants + 1]
      started[turn] = at_once and start(runner, order[turn], script, on_one_core())
    end
    for turn, variant in ipairs(order) do
      runner.progress(("%s: round %d of %d, %s"):format(script:match("[^/]*$"), round, rounds,
        variant.name))
      local output, figures = (started[turn] or start(runner, variant, script, {}))()
      expected = expected or output
      if output ~= expected then
        error(("%s printed %q as %s, but %q as %s"):format(script, output, variant.name, expected,
          variants[1].name), 0)
      end
      for name, figure in pairs(figures) do samples[variant.name][name][round] = figure end
    end
  end
  runner.progress("")
  return samples
end

--- Runs one variant after another, in each round.
---@param variants Variant[]
---@param script string
---@param rounds? integer in place of the runner's own
---@return table<string, Samples> by variant name
function Runner:interleave(variants, script, rounds)
  return run_rounds(self, variants, script, rounds or self.rounds, false)
end

--- With the shared clock, a round's variants take turns on one core every few milliseconds, so
--- whatever else slows the machine slows them all alike.
---@param variants Variant[]
---@param script string
---@param clock? Clock in place of the runner's own
---@return table<string, number[]> seconds by variant name, one for each round
function Runner:time(variants, script, clock)
  clock = clock or self.clock
  local seconds = run_rounds(self, variants, script, self.rounds, clock == "shared")
  for name, samples in pairs(seconds) do
    seconds[name] = clock == "wall" and samples.wall or samples.cpu
  end
  return seconds
end

return Runner
