-- The figures of `cover`, against the marks in cases/ and against Lua's line hook.
local lfs = require "lfs"
local lu = require "luaunit"
local random_program = require "oracle.random_program"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local HERE = lfs.currentdir()

local SIGN = [[
local function sign(n)
  if n < 0 then
    return -1
  end
  return n > 0 and n or 0
end
local function unused()
  sign(1)

  sign(2)
end
sign(5)
]]

local tests = {}

local function cover_case(name)
  local work <close> = workspace()
  local text = shell.read(HERE .. "/cases/" .. name)
  work:write(name, text)
  local coverage, run = work:coverage("cover", name)
  lu.assertEquals(run, work:run({ shell.stock_lua, name }), name)
  lu.assertEquals(coverage.names, { name })
  return coverage[name], text
end

local function missed_lines(file)
  local missed = {}
  for line, hits in pairs(file.lines) do missed[#missed + 1] = hits == 0 and line or nil end
  return missed
end

function tests.test_every_mark_in_the_cases()
  local marks = 0
  for name in lfs.dir(HERE .. "/cases") do
    if name:find("%.lua$") then
      local file, text = cover_case(name)
      local number = 0
      for line in text:gmatch("([^\n]*)\n") do
        number = number + 1
        local hits = tonumber(line:match("%S.* %-%- hits (%d+)$"))
        if hits or line:find("%S.* %-%- no code$") then
          lu.assertEquals(file.lines[tostring(number)], hits, name .. ":" .. number)
          marks = marks + 1
        end
      end
    end
  end
  lu.assertTrue(marks >= 25)
end

function tests.test_what_the_cases_headers_say()
  lu.assertEquals(missed_lines(cover_case("no_code_lines.lua")), { "23" })
  lu.assertEquals(missed_lines(cover_case("same_file_twice.lua")), {})
  local file = cover_case("one_line_branches.lua")
  lu.assertEquals(missed_lines(file), {})
  lu.assertEquals(file.branches, {
    { line = 5, when_true = 0, when_false = 4 },
    { line = 6, when_true = 1, when_false = 3 },
    { line = 7, when_true = 0, when_false = 4 },
  })
  file = cover_case("own_hook.lua")
  lu.assertEquals({ file.lines["5"], file.lines["20"] }, { 3, 1 })
end

local function hits_in_report(coverage)
  local hits = {}
  for _, file in ipairs(coverage.files) do
    for line, count in pairs(file.lines) do
      hits[file.source .. ":" .. line] = count > 0 and count or nil
    end
  end
  return hits
end

local function hits_by_hook(run)
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  local hits, real_paths = {}, {}
  for path, line, count in run.stdout:gmatch("([^\n]*):(%d+)\t(%d+)") do
    real_paths[path] = real_paths[path] or not path:find("^/") and path
      or shell.run({ "realpath", path }).stdout:sub(1, -2)
    hits[real_paths[path] .. ":" .. line] = tonumber(count)
  end
  lu.assertNotNil(next(hits))
  return hits
end

local DRIVER = HERE .. "/commands/line_hook.lua"

local function cover_programs(work, ...)
  return work:coverage("cover", "--include=*.lua", "--exclude=*/line_hook.lua", DRIVER, ...)
end

local function assert_same_as_stock(work, programs)
  local stock = work:run({ shell.oracle_lua, DRIVER, "hook", table.unpack(programs) })
  local coverage = cover_programs(work, "plain", table.unpack(programs))
  lu.assertEquals(hits_in_report(coverage), hits_by_hook(stock))
end

local function program(name) return HERE .. "/oracle/programs/" .. name .. ".lua" end

function tests.test_random_programs_against_the_stock_hook()
  local work <close> = workspace()
  local programs = {}
  for seed = 1, 40 do
    programs[seed] = seed .. ".lua"
    -- Lua 5.4.4 raises this error with a stale stack top, which may change what the program does.
    work:write(programs[seed], (random_program(seed):gsub("([/%%]) 0", "%1 1")))
  end
  assert_same_as_stock(work, programs)
end

function tests.test_real_programs_against_the_stock_hook()
  local work <close> = workspace()
  assert_same_as_stock(work,
    { program("dkjson"), program("control"), program("operators"), program("yields") })
end

-- What these run depends on the order of `pairs`, so the hook must watch the very same process.
function tests.test_libraries_against_a_hook_in_the_same_run()
  local work <close> = workspace()
  local coverage, run = cover_programs(work, "hook", program("penlight"), program("argparse"))
  lu.assertEquals(hits_in_report(coverage), hits_by_hook(run))
end

function tests.test_lines_that_cannot_run_are_not_missed()
  local work <close> = workspace()
  work:write("s.lua", [[
    local function tail()
      return print()
    end
    local function both(x)
      if x then
        return 1
      else
        return 2
      end
    end
    tail() both(true) both(false)
    do return end
    if both then print() end]])
  local file = work:coverage("cover", "s.lua")["s.lua"]
  lu.assertEquals(missed_lines(file), {})
  lu.assertEquals(file.branches, { { line = 5, when_true = 1, when_false = 1 } })
end

function tests.test_a_comparison_that_yields_takes_the_right_branch()
  local work <close> = workspace()
  work:write("s.lua", [[
    local t = setmetatable({}, { __lt = function() return coroutine.yield() end })
    local co = coroutine.wrap(function() while true do if t < t then print() end end end)
    co() co(true) co(false) co(false)]])
  lu.assertEquals(work:coverage("cover", "s.lua")["s.lua"].branches,
    { { line = 2, when_true = 1, when_false = 2 } })
end

function tests.test_a_hostile_program_is_still_measured()
  local work <close> = workspace()
  work:write("sub/m.lua", "return 1")
  work:write("m.lua", "\nreturn 2")
  work:write("s.lua", [[
    local dofile, load, dump, G = dofile, load, string.dump, _G
    dofile("m.lua") require "lfs".chdir("sub")
    debug.sethook()
    for name in pairs(G) do G[name] = nil end
    dofile("m.lua") dofile("../m.lua")
    load(dump(load("if ... then return 1 end"), true))()]])
  local coverage, run = work:coverage("cover", "--include=*", "s.lua")
  lu.assertEquals(run.status, 0, run.stderr)
  lu.assertEquals({ coverage["m.lua"].lines, coverage["sub/m.lua"].lines },
    { { ["2"] = 2 }, { ["1"] = 1 } })
  lu.assertEquals({ coverage["?"].lines, coverage["?"].branches }, { {}, {} })
end

function tests.test_text_and_listing()
  local work <close> = workspace()
  work:write("s.lua", SIGN)
  lu.assertEquals(work:moonscope("cover", "--annotate", "s.lua").stderr, [[
Covered 5 of 8 lines, 3 of 6 branches, 1 of 2 functions

File   Lines  Branches  Functions  Missed lines
s.lua  62.5%     50.0%      50.0%  3, 8-10

s.lua: 5 of 8 lines, 3 of 6 branches, 1 of 2 functions
  Hits  Line
           1  local function sign(n)
~    1     2    if n < 0 then
              ^ test 1 of 1: true 0, false 1
!    0     3      return -1
           4    end
~    1     5    return n > 0 and n or 0
              ^ test 1 of 2: true 1, false 0
              ^ test 2 of 2: true 1, false 0
     1     6  end
           7  local function unused()
!    0     8    sign(1)
           9
!    0    10    sign(2)
     1    11  end
     1    12  sign(5)
]])
end

function tests.test_scripts_as_people_save_them()
  local work <close> = workspace()
  local clean = "\n" .. SIGN .. "-- luacov: disable\nlocal _ = sign(0) > 0 and unused()\n"
  local function measure(text)
    work:write("mes données/é t é.lua", text)
    return (work:coverage("cover", "mes données/é t é.lua"))
  end
  local expected = measure(clean)
  lu.assertEquals({ #expected.files[1].branches, expected.files[1].lines["15"] }, { 3 })
  for name, text in pairs({
    crlf = clean:gsub("\n", "\r\n"),
    cr = clean:gsub("\n", "\r"),
    bom = "\239\187\191" .. clean,
    shebang = "#!/usr/bin/env lua --'" .. clean,
    latin1 = "-- caf\233" .. clean,
    no_final_newline = clean:sub(1, -2),
  }) do
    lu.assertEquals(measure(text), expected, name)
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "cover", tests } }))
