-- genhtml and callgrind_annotate accept nearly anything, so these check the numbers they give back.
local lfs = require "lfs"
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local ODD_NAMES = lfs.currentdir() .. "/cases/string_chunks.lua"

local SCRIPT = [[
local json = require "dkjson"
local t = { ["a,b\n"] = function() end, function() end, function() return 1 end }
local function twin() end twin()
local function twin(x) if x and x > 1 or t then return end end twin() twin(2)
local function twin(x) return x or t end
t[1]() t["a,b\n"]()
json.decode(json.encode({ 1, "two", { three = 3.5 } }))
dofile("caf\233, é/(m).lua")
]]

local tests = {}

local function prepared()
  local work = workspace()
  work:write("s.lua", SCRIPT)
  work:write("caf\233, é/(m).lua", "return (function() end)()")
  return work
end

local function number(digits) return tonumber((digits:gsub(",", ""))) end

function tests.test_genhtml_gives_back_our_totals()
  local work <close> = prepared()
  local coverage = work:coverage("cover", "--include=*", "--save=r", "s.lua")
  lu.assertEquals(#coverage.files, 3)
  work:moonscope("report", "--include=*", "-o", "lcov.info", "r")
  local run = work:run({ "genhtml", "--branch-coverage", "-o", "html", "lcov.info" })
  lu.assertEquals(run.status, 0, run.stderr)
  local totals = {}
  for measure, covered, total in run.stdout:gmatch("(%a+)%.+: [%d.]+%% %((%d+) of (%d+)") do
    totals[measure] = { covered = tonumber(covered), total = tonumber(total) }
  end
  lu.assertEquals(totals, coverage.totals)
  lu.assertStrContains(work:read("lcov.info"), "\nBRDA:4,1,0,1\nBRDA:4,1,1,0\n")
  lu.assertStrContains(work:read("lcov.info"), "\nBRDA:5,0,0,-\nBRDA:5,0,1,-\n")
end

local function callgrind_annotate(work, ...)
  local report = work:count("--save=r", ...)
  work:moonscope("report", "-o", "out.callgrind", "r")
  local run = work:run({ "callgrind_annotate", "--threshold=100", "--show-percs=no", "--auto=no",
    "--context=0", "out.callgrind", "s.lua" })
  lu.assertEquals(run.status, 0, run.stderr)
  lu.assertEquals(number(run.stdout:match("([%d,]+) +PROGRAM TOTALS")), report.instructions)
  local read, expected = {}, {}
  for count in run.stdout:match("file:function\n%-+(\n.-)\n\n"):gmatch("\n *([%d,]+)") do
    read[#read + 1] = number(count)
  end
  for i, row in ipairs(report.functions) do expected[i] = row.instructions end
  lu.assertEquals(read, expected)
  return report, run.stdout
end

function tests.test_callgrind_annotate_gives_back_functions_and_lines()
  local work <close> = prepared()
  local report, text = callgrind_annotate(work, "s.lua")
  local read, expected = {}, {}
  local listing = text:match("source: s.lua\n(.-)\n%-%-%-%-%-+\nInstr%S* *\n%-")
  for count in listing:gmatch("\n *([%d,]+)") do read[#read + 1] = number(count) end
  for _, row in ipairs(report.lines) do
    if row.source == "s.lua" then expected[row.line] = row.instructions end
  end
  lu.assertEquals(read, expected)
end

function tests.test_odd_chunk_names_break_no_format()
  local work <close> = workspace()
  work:write("s.lua", shell.read(ODD_NAMES) .. [[
    for _, name in ipairs({ "=", "=(1)", "@a\nend_of_record\n\255.lua" }) do
      load("return", name)()
    end]])
  callgrind_annotate(work, "s.lua")
  lu.assertEquals(#work:coverage("cover", "--include=*", "--save=r", "s.lua").files, 12)
  local lcov = work:moonscope("report", "--include=*", "--format=lcov", "r").stdout
  lu.assertNotNil(utf8.len(lcov))
  lu.assertEquals({ lcov:gsub("TN:\nSF:[^\n]+%.lua\n[%u%d:,\n]+end_of_record\n", "") }, { "", 5 })
  local text = work:sh([[COLUMNS=50 "$MOONSCOPE" report --annotate --include '*' r]]).stdout
  for line in text:gmatch("[^\n]+") do
    lu.assertTrue(utf8.len(line) <= 50 and not line:find("%c"), line)
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "readers", tests } }))
