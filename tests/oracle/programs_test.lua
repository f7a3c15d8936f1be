-- Hand-written programs and Debian's libraries, against the oracle.
local luaunit = require "luaunit"
local compare = require "oracle.compare"
local shell = require "support.shell"

local tests = {}

local OPCODES = [[
  MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP
  GETTABLE GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK
  DIVK IDIVK BANDK BORK BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN
  MMBINI MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET
  CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL TFORLOOP SETLIST CLOSURE
  VARARG VARARGPREP EXTRAARG
]]

local PROGRAMS = "operators control yields errors chunks constants concat finalizers hooks"
for name in PROGRAMS:gmatch("%a+") do
  tests["test_" .. name] = function() compare.scenario("program", "whole", name) end
end

for name in ("operators control yields errors chunks"):gmatch("%a+") do
  tests["test_" .. name .. "_switched_by_a_hook"] = function()
    compare.scenario("program", "hooked", name, 5)
  end
end

for name in ("dkjson penlight argparse"):gmatch("%a+") do
  tests["test_" .. name] = function()
    local runs = compare.scenario("library", name)
    luaunit.assertStrContains(runs.whole.figures, "function /.../")
  end
end

function tests.test_the_programs_dispatch_every_opcode_but_extraarg()
  local figures = ""
  for _, name in ipairs({ "operators", "control", "yields", "constants" }) do
    figures = figures .. compare.measure(shell.oracle_lua, "program", "whole", name)[1].figures
  end
  local missing = {}
  for opcode in OPCODES:gmatch("%w+") do
    if not figures:find("\ninsn " .. opcode .. " = ") then missing[#missing + 1] = opcode end
  end
  luaunit.assertEquals(missing, { "EXTRAARG" })
end

function tests.test_the_yields_dispatch_what_is_otherwise_consumed()
  local run = compare.measure(shell.oracle_lua, "program", "whole", "yields")[1]
  for _, pair in ipairs({ "TFORPREP TFORLOOP", "TFORCALL TFORLOOP", "EQ JMP", "LT JMP", "LE JMP",
    "LTI JMP", "CLOSE CLOSE", "RETURN RETURN" }) do
    luaunit.assertTrue(compare.figure(run, "bigram " .. pair) > 0, pair)
  end
end

os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { "programs", tests } }))
