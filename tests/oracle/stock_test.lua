-- The oracle itself, against the hooks of an unmodified Lua. Both run the same bytecode, since
-- the two may be different releases.
local luaunit = require "luaunit"
local random_program = require "oracle.random_program"
local shell = require "support.shell"

local tests = {}

local function sorted_counts(interpreter, counter, paths)
  local run = shell.run({ interpreter, "oracle/count_chunks.lua", counter, table.unpack(paths) })
  luaunit.assertEquals({ run.status, run.stderr }, { 0, "" })
  local lines = {}
  for line in run.stdout:gmatch("[^\n]+") do lines[#lines + 1] = line end
  table.sort(lines)
  return lines
end

function tests.test_the_oracle_counts_what_stock_hooks_see()
  local folder <close> = shell.scratch()
  local paths = {}
  for seed = 1, 25 do
    local bytecode = string.dump(assert(load(random_program(seed), "@random.lua")))
    paths[seed] = shell.write(folder / seed, bytecode)
  end
  local seen = sorted_counts(shell.stock_lua, "hook", paths)
  luaunit.assertTrue(#seen > #paths)
  luaunit.assertEquals(sorted_counts(shell.oracle_lua, "module", paths), seen)
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "stock", tests } }))
