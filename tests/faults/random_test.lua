-- Random programs against the oracle, while switch_everything.lua switches every instrument.
-- RANDOM_PROGRAMS and RANDOM_FIRST_SEED ask for a long run, as in oracle/random_test.lua.
local luaunit = require "luaunit"
local compare = require "oracle.compare"

assert(package.loaded["faults.switch_everything"], "LUA_INIT must name the prelude")

local tests = {}

local COUNT = tonumber(os.getenv("RANDOM_PROGRAMS") or 10)
local FIRST = tonumber(os.getenv("RANDOM_FIRST_SEED") or 1)
local BATCH = 200

for _, mode in ipairs({ "ticked", "hooked" }) do
  tests["test_" .. mode] = function()
    local last = FIRST + COUNT - 1
    for first = FIRST, last, BATCH do
      compare.scenario("random", mode, first, math.min(first + BATCH - 1, last))
    end
  end
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "random", tests } }))
