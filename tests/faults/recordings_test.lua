-- Recordings of recordings/program.lua, made by Moonscope 0.1.0, which every later version must
-- open. Never make them again. The figures are worked out from the program and its `luac -l`.
local cjson = require "cjson"
local lu = require "luaunit"
local shell = require "support.shell"

local tests = {}

local function report(kind)
  local path = "faults/recordings/" .. kind .. ".mscope"
  local text = shell.run({ shell.moonscope, "report", path })
  lu.assertEquals({ text.status, text.stderr }, { 0, "" })
  lu.assertStrContains(text.stdout, "program.lua")
  return cjson.decode(shell.run({ shell.moonscope, "report", "--format=json", path }).stdout)
end

local function named(rows, name)
  for _, row in ipairs(rows) do
    if row.name == name then return row end
  end
  lu.fail("there is no " .. name)
end

-- The main chunk runs 17 instructions, 5 rounds of 4, and a RETURN. `half` runs 4 for each of two
-- even numbers, and 6 for each of three odd ones.
function tests.test_count()
  local counts = report("count")
  lu.assertEquals(counts.instructions, 38 + 26)
  lu.assertEquals(named(counts.functions, "half"),
    { name = "half", source = "program.lua", line = 3, calls = 5, instructions = 26 })
  lu.assertEquals({ counts.insn.MODK, counts.insn.CALL, counts.insn.FORLOOP }, { 5, 8, 5 })
  lu.assertEquals(counts.bigram.EQI, { IDIVK = 2, NEWTABLE = 3 })
  lu.assertEquals(counts.operand.GETFIELD.C, { ['"span"'] = 1, ['"mark"'] = 1 })
  lu.assertEquals(counts.register["9"].set, 5)
end

function tests.test_cover()
  local file = report("cover").coverage.files[1]
  lu.assertEquals(file.lines, {
    ["1"] = 1, ["4"] = 5, ["5"] = 2, ["7"] = 3, ["8"] = 1, ["10"] = 1, ["12"] = 1, ["13"] = 1,
    ["14"] = 5, ["15"] = 1,
  })
  lu.assertEquals(file.branches, { { line = 4, when_true = 2, when_false = 3 } })
  lu.assertEquals(file.functions,
    { { name = "half", line = 3, calls = 5 }, { name = "unused", line = 10, calls = 0 } })
end

-- Made with `--mode alloc --interval 1`. Three tables of 56 bytes each have an array of 16.
function tests.test_profile()
  local half = named(report("profile").profile.alloc.functions, "half")
  lu.assertEquals(half.self, { samples = 6, bytes = 3 * (56 + 16), objects = 3 })
  lu.assertEquals({ half.source, half.line, half.total }, { "program.lua", 3, half.self })
end

-- The duration is the one that `protoc --decode` shows in the file.
function tests.test_trace()
  local timeline = report("trace").timeline
  local half, work = named(timeline.names, "half"), named(timeline.names, "work")
  lu.assertEquals({ half.count, half.place }, { 5, "program.lua:3" })
  lu.assertEquals({ work.count, work.total }, { 1, 25197 })
  lu.assertEquals({ timeline.states, timeline.unfinished, timeline.dropped }, { 1, 0, 0 })
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "recordings", tests } }))
