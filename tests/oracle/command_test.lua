-- The JSON report of `moonscope count`, against the oracle's figures for the whole process.
local json = require "dkjson"
local luaunit = require "luaunit"
local compare = require "oracle.compare"
local figures = require "oracle.figures"
local shell = require "support.shell"

local tests = {}

local function assert_same_run(name, ...)
  local folder <close> = shell.scratch()
  local script = "oracle/programs/" .. name .. ".lua"
  local oracles = shell.run({ shell.oracle_lua, script,
    env = { ORACLE_WHOLE_RUN = "oracle/whole_run.lua", ORACLE_FIGURES = folder / "figures" }, ... })
  local ours = shell.run({ shell.moonscope, "count", "--format", "json", "-o", folder / "report",
    script, ... })
  luaunit.assertEquals(ours.status, oracles.status, ours.stderr)
  luaunit.assertEquals(ours.stdout, oracles.stdout)
  local report = assert(json.decode(shell.read(folder / "report")))
  luaunit.assertTrue(report.instructions > 0)
  local difference = compare.difference(table.concat(figures(report), "\n"),
    shell.read(folder / "figures"))
  if difference then luaunit.fail(difference) end
end

for name in ("operators control yields errors chunks finalizers hooks dkjson"):gmatch("%a+") do
  tests["test_" .. name] = function() assert_same_run(name) end
end

for _, ending in ipairs({ "return", "exit", "abrupt", "error" }) do
  tests["test_ending_by_" .. ending] = function() assert_same_run("exit", ending) end
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "command", tests } }))
