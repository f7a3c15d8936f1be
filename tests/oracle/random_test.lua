-- Random programs against the oracle. For a long run, set RANDOM_PROGRAMS to how many each mode
-- gets, and RANDOM_FIRST_SEED to where they start. To see one, from tests/:
--   lua5.4 -e 'print(require "oracle.random_program"(SEED))'
local luaunit = require "luaunit"
local compare = require "oracle.compare"

local tests = {}

local COUNT = tonumber(os.getenv("RANDOM_PROGRAMS") or 100)
local FIRST = tonumber(os.getenv("RANDOM_FIRST_SEED") or 1)
local BATCH = 200

for _, mode in ipairs({ "whole", "ticked", "hooked", "interrupted" }) do
  tests["test_" .. mode] = function()
    local last = FIRST + COUNT - 1
    for first = FIRST, last, BATCH do
      compare.scenario("random", mode, first, math.min(first + BATCH - 1, last))
    end
  end
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "random", tests } }))
