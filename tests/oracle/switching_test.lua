-- Switching in awkward places: cases/switching.lua, against the oracle and the totals it states.
local luaunit = require "luaunit"
local compare = require "oracle.compare"
local shell = require "support.shell"

local tests = {}

local _, stated = dofile("cases/switching.lua")

local function field_by_case(measurements, read)
  local values = {}
  for _, measurement in ipairs(measurements) do values[measurement.name] = read(measurement) end
  return values
end

local function result(measurement) return measurement.result end
local function total(measurement) return compare.figure(measurement, "instructions") end

for _, kind in ipairs({ "INSN", "OPERAND", "REGISTER" }) do
  tests["test_" .. kind .. "_alone"] = function() compare.scenario("switching", kind) end
  tests["test_" .. kind .. "_beside_the_others"] = function()
    compare.scenario("switching", kind, "beside")
  end
end

function tests.test_switching_changes_no_result()
  local idle = compare.measure(shell.oracle_lua, "switching", "none")
  local switched = compare.measure(shell.moonscope_lua, "switching", "INSN")
  luaunit.assertEquals(#switched, 194)
  luaunit.assertEquals(field_by_case(switched, result), field_by_case(idle, result))
end

function tests.test_the_stated_totals()
  for _, interpreter in ipairs({ shell.oracle_lua, shell.moonscope_lua }) do
    local totals = field_by_case(compare.measure(interpreter, "switching", "INSN"), total)
    luaunit.assertEquals(totals, stated, interpreter)
  end
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "switching", tests } }))
