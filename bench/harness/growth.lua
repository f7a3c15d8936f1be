-- Tables of what the same jobs cost at a usual size and at ten times that.
local display = require "harness.display"
local statistics = require "harness.statistics"

local growth = { SCALES = { 1, 10 } }

local ROUNDS_AT_MOST = 3
-- Room for sorting, for caches that the larger job outgrows, and for noise.
local EXCESS_AT_MOST = 1.5

---@class Growth
---@field runner Runner
---@field worst table<string, { excess: number, job: string }> by "time" and "memory"
local Growth = {}
Growth.__index = Growth

---@param runner Runner
---@return Growth
function growth.new(runner)
  return setmetatable({ runner = runner, worst = {} }, Growth)
end

---@param title string
---@param jobs_at fun(scale: integer): Variant[], string the variants and their script. The first is
--- the baseline.
function Growth:add_table(title, jobs_at)
  local seconds, peaks, variants = {}, {}, nil
  for size, scale in ipairs(growth.SCALES) do
    local script
    variants, script = jobs_at(scale)
    seconds[size], peaks[size] = {}, {}
    local rounds = math.min(self.runner.rounds, ROUNDS_AT_MOST)
    for name, samples in pairs(self.runner:interleave(variants, script, rounds)) do
      seconds[size][name] = math.min(table.unpack(samples.wall))
      peaks[size][name] = statistics.median(samples.peak_kib) / 1024
    end
  end

  -- Stock Lua itself can take more than ten times as long, once its heap has outgrown the cache.
  local scale = growth.SCALES[2] / growth.SCALES[1]
  local job_growth = {
    time = math.max(scale, seconds[1].stock and seconds[2].stock / seconds[1].stock or 0),
    memory = scale,
  }

  print("\n" .. title)
  display.row("", { "usual", "ten times", "growth", "against first", "peak", "growth" })
  for _, variant in ipairs(variants) do
    local name = variant.name
    local grown = {
      time = seconds[2][name] / seconds[1][name], memory = peaks[2][name] / peaks[1][name],
    }
    display.row(name, {
      ("%.3f s"):format(seconds[1][name]), ("%.3f s"):format(seconds[2][name]),
      ("%.1f"):format(grown.time), ("%.2f"):format(seconds[2][name] / seconds[2][variants[1].name]),
      ("%.0f MiB"):format(peaks[2][name]), ("%.1f"):format(grown.memory),
    })
    for what, times in pairs(grown) do
      local excess = times / job_growth[what]
      if not self.worst[what] or excess > self.worst[what].excess then
        self.worst[what] = { excess = excess, job = ("%s, %s"):format(title:match("^[^:]*"), name) }
      end
    end
  end
end

function Growth:judge()
  print()
  for _, what in ipairs({ "time", "memory" }) do
    local worst = self.worst[what]
    display.verdict(("%s grows at most %.1f times as fast as the job"):format(what, EXCESS_AT_MOST),
      worst.excess <= EXCESS_AT_MOST, ("%.2f (%s)"):format(worst.excess, worst.job))
  end
end

return growth
