-- What a tracepoint costs the code that it does not hear: filtered out, silenced, or disabled.
local List = require "pl.List"
local display = require "harness.display"
local statistics = require "harness.statistics"

-- workloads/unheard.lua defines each by its name. The first is the baseline.
local CASES = List({
  { name = "idle", about = "idle" },
  { name = "idle", about = "idle again (the noise)" },
  { name = "target", about = "outside a target filter", at_most = 1.08 },
  { name = "source", about = "outside a source filter", at_most = 1.08 },
  { name = "thread", about = "outside a thread filter", at_most = 1.08 },
  { name = "silenced_lines", about = "ms.DISABLE on lines", at_most = 1.08 },
  { name = "silenced", about = "ms.DISABLE on default events", at_most = 1.08 },
  { name = "disabled", about = "after disable", at_most = 1.01 },
})

---@param bench Bench
return function(bench)
  local programs = bench.traced_programs
  print(("Unheard code: %s time with idle as 1, the median of each round's ratio (rounds: %d)")
    :format(bench.runner.clock, bench.runner.rounds))
  local variants = CASES:map(function(case)
    local command = { "$BUILD/bin/moonscope-lua", bench.folder .. "/workloads/unheard.lua" }
    return { name = case.about, command = List(command):append(case.name) }
  end)
  local samples = List(programs):map(function(program)
    return bench.runner:time(variants, ("%s/programs/%s.lua"):format(bench.folder, program))
  end)

  display.row("", programs)
  local ratios = {}
  for case in CASES:slice(2):iter() do
    ratios[case] = samples:map(function(of_program)
      return statistics.median_ratio(of_program[case.about],
        of_program[CASES[1].about])
    end)
    display.row(case.about, ratios[case]:map(display.ratio))
  end
  for _, case in ipairs(CASES) do
    if case.at_most then
      display.verdict_on_worst(case.about, case.at_most, ratios[case], programs)
    end
  end
end
