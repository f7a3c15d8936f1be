-- What it costs to merge many recordings of a large project.
local List = require "pl.List"
local lfs = require "lfs"
local utils = require "pl.utils"
local display = require "harness.display"
local scratch_folder = require "harness.scratch"
local statistics = require "harness.statistics"
local write_project = require "workloads.project"

local FILES, FEW, MANY = 500, 100, 1000
local MANY_UNDER_SECONDS, GROWTH_AT_MOST = 10, 1.05
local ROUNDS_AT_MOST = 3

---@param report string the path of a text report
---@return integer
local function instructions_in(report)
  return tonumber((assert(utils.readfile(report)):match("^[%d,]+"):gsub(",", "")))
end

--- The runner adds the last recording, in place of a script.
---@param folder string
---@param count integer
---@return Variant
local function merge_of(folder, count)
  local report = ("%s/%d.txt"):format(folder, count)
  local command = List({ "$BUILD/bin/moonscope", "report", "-o", report })
  for copy = 2, count do command:append(("%s/%d.mscope"):format(folder, copy)) end
  return { name = ("%d recordings"):format(count), command = command }
end

---@param bench Bench
return function(bench)
  local scratch <close> = scratch_folder()
  local folder = scratch.path
  local main, lines = write_project(folder, FILES)
  local recording, report = folder .. "/1.mscope", folder .. "/1.txt"
  bench.runner:run({
    name = "count",
    command = { "$BUILD/bin/moonscope", "count", "-o", report, "--save", recording },
  }, main)
  for copy = 2, MANY do assert(lfs.link(recording, ("%s/%d.mscope"):format(folder, copy))) end

  local rounds = math.min(bench.runner.rounds, ROUNDS_AT_MOST)
  print(("Merging: a %.1f MB recording of %d lines, from the page cache (rounds: %d)"):format(
    lfs.attributes(recording, "size") / 1e6, lines, rounds))
  local variants = { [FEW] = merge_of(folder, FEW), [MANY] = merge_of(folder, MANY) }
  local samples = bench.runner:interleave({ variants[FEW], variants[MANY] }, recording, rounds)

  local seconds, peak = {}, {}
  for _, count in ipairs({ FEW, MANY }) do
    local name = variants[count].name
    assert(instructions_in(("%s/%d.txt"):format(folder, count)) == count * instructions_in(report),
      name .. " did not add up")
    seconds[count] = statistics.median(samples[name].wall)
    peak[count] = statistics.median(samples[name].peak_kib)
    display.row(name,
      { ("%.2f s"):format(seconds[count]), ("%.1f MiB"):format(peak[count] / 1024) })
  end
  display.verdict(("%d recordings, under %d s"):format(MANY, MANY_UNDER_SECONDS),
    seconds[MANY] < MANY_UNDER_SECONDS, ("%.2f s"):format(seconds[MANY]))
  display.verdict(("their peak memory, at most %.2f times that of %d"):format(GROWTH_AT_MOST, FEW),
    peak[MANY] <= GROWTH_AT_MOST * peak[FEW], display.ratio(peak[MANY] / peak[FEW]))
end
