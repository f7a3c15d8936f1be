-- Random programs against the oracle, while switch_everything.lua switches every instrument.
-- RANDOM_PROGRAMS and RANDOM_FIRST_SEED ask for a long run, as in oracle/random_test.lua.
local luaunit = require "luaunit"
local compare_random = require "oracle.compare_random"

assert(package.loaded["faults.switch_everything"], "LUA_INIT must name the prelude")

local tests = compare_random({ "ticked", "hooked" }, 10)

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "random", tests } }))
