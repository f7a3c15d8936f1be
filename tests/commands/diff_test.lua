-- `diff`. From `luac -l`, a call of `spin` below is 4 instructions, a FORLOOP a turn, and a return.
local lu = require "luaunit"
local workspace = require "commands.workspace"

local function spin(turns) return ("for _ = 1, %d do end"):format(turns) end

local tests = {}

local function recorded(old, new)
  local work = workspace()
  for name, files in pairs({ old = old, new = new }) do
    for path, text in pairs(files) do work:write(name .. ".d/" .. path, text) end
    local run = work:sh(('cd %s.d && "$MOONSCOPE" count --save ../%s s.lua'):format(name, name))
    lu.assertEquals(run.status, 0, run.stderr)
  end
  return work
end

local function changes(work)
  lu.assertEquals(work:moonscope("diff", "-o", "diff.json", "old", "new").status, 0)
  local rows = {}
  for i, row in ipairs(work:json("diff.json").functions) do
    lu.assertEquals(row.change, row.new - row.old)
    rows[i] = ("%s %d %d"):format(row.name, row.old, row.new)
  end
  return rows
end

-- The main chunk is VARARGPREP, RETURN, and for each function CLOSURE, MOVE and CALL.
local function two_loops(first, second)
  return { ["s.lua"] = ("local function a() %s end a()\nlocal function b() %s end b()")
    :format(spin(first), spin(second)) }
end

function tests.test_a_lost_process_is_remembered_and_fails_the_gate()
  local work <close> = workspace()
  work:write("s.lua", spin(10))
  work:write("killed.lua", "os.execute('kill -KILL $PPID')")
  work:moonscope("count", "--save=whole", "--", "sh", "-c", "lua s.lua; lua s.lua")
  work:moonscope("count", "--save=short", "--", "sh", "-c", "lua killed.lua; lua s.lua")
  local run = work:moonscope("report", "--save=sum", "-o", "sum.json", "short", "whole")
  lu.assertStrMatches(run.stderr, "moonscope: a process [^\n]* missing\n")
  lu.assertEquals({ run.status, work:json("sum.json").incomplete }, { 0, true })

  for _, new in ipairs({ "short", "sum" }) do
    run = work:moonscope("diff", "--fail-over=1000", "whole", new)
    lu.assertEquals(run.status, 1)
    lu.assertStrMatches(run.stderr, "moonscope: " .. new .. ": a process .* is not met\n")
  end
  lu.assertEquals(work:moonscope("diff", "--fail-over=1000", "short", "whole").status, 0)
  lu.assertEquals(work:moonscope("diff", "whole", "short").status, 0)
end

function tests.test_text_and_json()
  local work <close> = recorded(two_loops(82, 100), two_loops(92, 40))
  lu.assertEquals(work:moonscope("diff", "old", "new").stdout, [[
150 instructions, down 50 (-25.00%) from 200

Function  Old  New  Change  Percent  Source
b         105   45     -60  -57.14%  s.lua:2
a          87   97     +10  +11.49%  s.lua:1

Opcode   Old  New  Change  Percent
FORLOOP  182  132     -50  -27.47%
]])
  lu.assertStrContains(work:moonscope("diff", "--top=1", "old", "new").stdout, "\n... 1 more\n")
  lu.assertEquals(work:moonscope("diff", "old", "old").stdout, "200 instructions, as before\n")
  lu.assertEquals(changes(work), { "b 105 45", "a 87 97" })
  local diff = work:json("diff.json")
  lu.assertEquals(diff.instructions, { old = 200, new = 150, change = -50, percent = -25 })
  lu.assertEquals({ #diff.opcodes, diff.opcodes[1].name }, { 1, "FORLOOP" })
end

function tests.test_fail_over()
  local work <close> = recorded(two_loops(82, 100), two_loops(87, 100))
  for limit, status in pairs({ ["0"] = 1, ["2.49"] = 1, ["2.5"] = 0, ["200"] = 0 }) do
    local run = work:moonscope("diff", "--fail-over", limit, "old", "new")
    lu.assertEquals({ run.status, run.stderr:find("grew by 5 %(2.5%%%)") and 1 or 0 },
      { status, status }, limit)
    lu.assertStrContains(run.stdout, "up 5 (+2.50%)")
  end
  lu.assertEquals(work:moonscope("diff", "--fail-over=0", "new", "old").status, 0)
  lu.assertEquals(work:moonscope("diff", "--fail-over=0", "new", "new").status, 0)
end

local function anonymous(...)
  local lines = {}
  for i, turns in ipairs({ ... }) do lines[i] = ("pcall(function() %s end)"):format(spin(turns)) end
  return table.concat(lines, "\n")
end

function tests.test_functions_are_matched_when_they_move()
  for _, case in ipairs({
    { anonymous(1, 2, 3), "\n\n" .. anonymous(3, 1, 2), {} },
    { anonymous(1, 2, 3), "\n" .. anonymous(1, 20, 3), { "s.lua:3 7 25" } },
    { anonymous(1, 2), anonymous(9, 1, 2), { "s.lua:1 0 14", "main chunk 8 11" } },
    { "function a() end function b() " .. spin(1) .. " end a() b()",
      "\nfunction b() " .. spin(3) .. " end\nfunction c() end b() c()",
      { "b 6 8", "c 0 1", "a 1 0" } },
  }) do
    local work <close> = recorded({ ["s.lua"] = case[1] }, { ["s.lua"] = case[2] })
    lu.assertEquals(changes(work), case[3], case[2])
  end
end

function tests.test_functions_are_matched_when_their_file_moves()
  local work <close> = recorded(
    { ["s.lua"] = "dofile 'a/m.lua'", ["a/m.lua"] = two_loops(1, 2)["s.lua"] },
    { ["s.lua"] = "dofile 'b/m.lua'", ["b/m.lua"] = two_loops(1, 5)["s.lua"] })
  lu.assertEquals(changes(work), { "b 7 10" })
end

function tests.test_a_recording_without_counts_is_refused_by_name()
  local work <close> = recorded(two_loops(1, 1), two_loops(1, 1))
  work:moonscope("cover", "--save=covered", "old.d/s.lua")
  work:write("cut", work:read("new"):sub(1, -2))
  for name, cause in pairs({ covered = " holds no instruction", cut = ": the recording is cut" }) do
    local run = work:moonscope("diff", "old", name)
    lu.assertEquals({ run.status, run.stdout }, { 1, "" })
    lu.assertStrContains(run.stderr, name .. cause)
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "diff", tests } }))
