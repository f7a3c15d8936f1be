-- Makes a test for each mode, which compares `default_count` random programs with the oracle.
local compare = require "oracle.compare"

local BATCH = 200

return function(modes, default_count)
  local start = tonumber(os.getenv("RANDOM_FIRST_SEED") or 1)
  local last = start + tonumber(os.getenv("RANDOM_PROGRAMS") or default_count) - 1
  local tests = {}
  for _, mode in ipairs(modes) do
    tests["test_" .. mode] = function()
      for first = start, last, BATCH do
        compare.scenario("random", mode, first, math.min(first + BATCH - 1, last))
      end
    end
  end
  return tests
end
