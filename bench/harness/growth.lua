-- Tables of what the same jobs cost at a usual size and at ten times that.
local display = require "harness.display"
local statistics = require "harness.statistics"

local growth = { SCALES = { 1, 10 } }

local ROUNDS_AT_MOST = 3
-- Ten times, with room for sorting, for caches that the larger job outgrows, and for noise.
local GROWTH_AT_MOST = 15

---@class Growth
---@field runner Runner
---@field worst table<string, { times: number, job: string }> by "time" and "memory"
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
      if not self.worst[what] or times > self.worst[what].times then
        self.worst[what] = { times = times, job = ("%s, %s"):format(title:match("^[^:]*"), name) }
      end
    end
  end
end

function Growth:judge()
  print()
  for _, what in ipairs({ "time", "memory" }) do
    local worst = self.worst[what]
    display.verdict(("ten times the job, at most %d times the %s"):format(GROWTH_AT_MOST, what),
      worst.times <= GROWTH_AT_MOST, ("%.1f (%s)"):format(worst.times, worst.job))
  end
end

return growth
