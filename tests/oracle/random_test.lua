-- Random programs against the oracle. For a long run, set RANDOM_PROGRAMS to how many each mode
-- gets, and RANDOM_FIRST_SEED to where they start. To see one, from tests/:
--   lua5.4 -e 'print(require "oracle.random_program"(SEED))'
local luaunit = require "luaunit"
local compare_random = require "oracle.compare_random"

local tests = compare_random({ "whole", "ticked", "hooked", "interrupted" }, 100)

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "random", tests } }))
