-- What the text report promises, on a terminal and off one.
local lu = require "luaunit"
local workspace = require "commands.workspace"

local SCRIPT = [[
local Queue = {}
function Queue:push(item)
  local size = #self + 1
  self[size] = item
end
for i = 1, 1000 do Queue.push(Queue, i) end
for i = 1, 2 do load("return " .. i, "=rule")() end
local odd = "\27[31m\7\255\u{9b}\127 " .. ("日本語"):rep(20)
load("for _ = 1, 500 do end --" .. odd, "=" .. odd)()
]]

local tests = {}

local function prepared()
  local work = workspace()
  work:write("s.lua", SCRIPT)
  return work
end

local function on_terminal(work, line)
  return (work:sh(work.on_terminal(line) .. " </dev/null").stdout:gsub("\r\n", "\n"))
end

local function without_colour(text) return (text:gsub("\27%[%d+m", "")) end

-- Also checks that the text is UTF-8 with no control character. Only the ideographs are wide.
local function widest_line(text)
  local widest, width = 0, 0
  for _, point in utf8.codes(text) do
    lu.assertTrue(point == 10 or point >= 32 and (point < 127 or point >= 160), text)
    width = point == 10 and 0 or width + (point >= 0x4E00 and 2 or 1)
    widest = math.max(widest, width)
  end
  return widest
end

local function number(digits) return tonumber((digits:gsub(",", ""))) end

-- Returns the headings in order, and each table's rows as { label, count }.
local function parse_tables(text)
  local headings, tables = {}, {}
  for line in text:gmatch("[^\n]+") do
    local heading = line:match("^(%a+) +Count +Share")
    local label, count = line:match("^(.-)  +([%d,]+) +<?[%d.]+%%")
    if heading then
      headings[#headings + 1], tables[heading] = heading, {}
    elseif label then
      table.insert(tables[headings[#headings]], { label = label, count = number(count) })
    end
  end
  return headings, tables
end

function tests.test_top_limits_each_table_and_the_rest_is_accounted_for()
  local work <close> = prepared()
  local report = work:count("s.lua")
  local text = work:moonscope("count", "--top", "2", "s.lua").stderr
  local total = text:match("^([%d,]+) instructions in 5 functions\n")
  lu.assertEquals(number(total), report.instructions)
  local headings, tables = parse_tables(text)
  lu.assertEquals(headings, { "Opcode", "Bigram", "Operand", "Register", "Function", "Line" })
  for _, heading in ipairs(headings) do lu.assertEquals(#tables[heading], 3, heading) end
  for _, heading in ipairs({ "Opcode", "Function", "Line" }) do
    local rows = tables[heading]
    lu.assertEquals(rows[1].count + rows[2].count + rows[3].count, report.instructions, heading)
  end
  lu.assertEquals(tables.Function[3].label, "... 3 more")
  lu.assertEquals(tables.Line[3].label, ("... %d more"):format(#report.lines - 2))
end

function tests.test_by_default_all_opcodes_and_ten_of_the_rest()
  local work <close> = prepared()
  local report = work:count("s.lua")
  local _, tables = parse_tables(work:moonscope("count", "s.lua").stderr)
  local insn = {}
  for _, row in ipairs(tables.Opcode) do insn[row.label] = row.count end
  lu.assertEquals(insn, report.insn)
  lu.assertEquals(#tables.Bigram, 11)
  lu.assertNotStrContains(work:moonscope("count", "--top=0", "s.lua").stderr, " more ")
end

function tests.test_sources_with_one_name_are_told_apart()
  local work <close> = prepared()
  local text = work:moonscope("count", "--top=0", "--annotate", "s.lua").stderr
  for variant = 1, 2 do
    local code = text:match("\nrule#" .. variant .. ":1 [^\n]*(return %d)")
    lu.assertStrContains(text, ("\nrule#%d: 3 instructions\nCount  Line\n    3     1  %s\n")
      :format(variant, code))
  end
end

function tests.test_annotate_names_the_locals()
  local work <close> = prepared()
  local text = work:moonscope("count", "--annotate", "s.lua").stderr
  lu.assertStrContains(text, "\n2,000     3    local size = #self + 1\n")
  lu.assertStrContains(text, "\nQueue:push (s.lua:2): 4,000 instructions in 1,000 calls\n")
  lu.assertStrContains(text, "\n1,000     3   2  ADDI       R2(size) R2 1\n")
  lu.assertStrContains(text, "\n1,000     4   4  SETTABLE   R0(self) R2(size) R1(item)\n")
end

function tests.test_text_fits_the_terminal()
  local work <close> = prepared()
  for _, width in ipairs({ 24, 40, 63, 80, 150 }) do
    local line = ('stty cols %d; "$MOONSCOPE" count --annotate s.lua'):format(width)
    local text = on_terminal(work, line)
    local widest = widest_line(without_colour(text))
    lu.assertTrue(widest <= width and widest >= width - 1, text)
  end
  lu.assertEquals(widest_line(work:moonscope("count", "s.lua").stderr), 80)
  lu.assertEquals(widest_line(work:sh('COLUMNS=50 "$MOONSCOPE" count s.lua').stderr), 50)
end

function tests.test_colour_only_on_a_terminal()
  local work <close> = prepared()
  local plain = work:moonscope("count", "s.lua").stderr
  lu.assertNotStrContains(plain, "\27")
  local coloured = on_terminal(work, '"$MOONSCOPE" count s.lua')
  lu.assertStrContains(coloured, "\27[1m")
  lu.assertEquals(without_colour(coloured), plain)
  lu.assertEquals(on_terminal(work, 'NO_COLOR= "$MOONSCOPE" count s.lua'), coloured)
  lu.assertEquals(on_terminal(work, 'NO_COLOR=1 "$MOONSCOPE" count s.lua'), plain)
  lu.assertEquals(on_terminal(work, 'TERM=dumb "$MOONSCOPE" count s.lua'), plain)
  lu.assertEquals(on_terminal(work, '"$MOONSCOPE" count -o out s.lua; cat out'), plain)
end

function tests.test_bars_follow_the_locale()
  local work <close> = prepared()
  lu.assertStrContains(work:moonscope("count", "s.lua").stderr, "%  ████")
  lu.assertStrContains(work:sh('LC_ALL=C "$MOONSCOPE" count s.lua').stderr, "%  ####")
end

function tests.test_json_holds_no_control_character()
  local work <close> = prepared()
  local report = work:count("s.lua")
  widest_line(work:read("counts.json"))
  lu.assertEquals(report.functions[3].source, "\27[31m\7\\xFF\u{9b}\127 " .. ("日本語"):rep(20))
end

function tests.test_where_the_report_goes()
  local work <close> = workspace()
  work:write("s.lua", "print('own')")
  local text = work:moonscope("count", "s.lua").stderr
  work:sh('{ "$MOONSCOPE" count -o - s.lua; "$MOONSCOPE" count -o /dev/stdout s.lua; } >log')
  lu.assertEquals(work:read("log"), ("own\n" .. text):rep(2))
  work:moonscope("count", "--format=text", "-o", "out.json", "s.lua")
  lu.assertEquals(work:read("out.json"), text)
end

function tests.test_help_and_version()
  local work <close> = workspace()
  for _, command in ipairs({ "--help", "count", "cover", "overhead", "report", "diff" }) do
    local run = work:moonscope(command, "-h")
    lu.assertEquals({ run.status, run.stderr }, { 0, "" })
    lu.assertStrMatches(run.stdout, "Usage: moonscope .*\nExamples?:\n  moonscope .*")
    lu.assertTrue(widest_line(run.stdout) <= 80, run.stdout)
  end
  lu.assertStrMatches(work:moonscope("--version").stdout, "moonscope [%d.]+ %(Lua 5%.4%.%d%)\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "text", tests } }))
