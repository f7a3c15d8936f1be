-- What `count` and `report` say about programs, and that the programs do not notice.
local cjson = require "cjson"
local lfs = require "lfs"
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local CASES = lfs.currentdir() .. "/cases/"

local LOOP = [[
local function add(a, b)
  return a + b
end
local sum = 0
for i = 1, 100 do
  sum = add(sum, i)
end
]]

local tests = {}

local function sum(rows)
  local total = 0
  for _, row in pairs(rows) do total = total + (tonumber(row) or row.instructions) end
  return total
end

local function count_case(name)
  local work <close> = workspace()
  work:write(name, shell.read(CASES .. name))
  return (work:count(name)), work.calls
end

function tests.test_cases_behave_as_under_stock_lua()
  local work <close> = workspace()
  local seen = 0
  for name in lfs.dir(CASES) do
    if name:find("%.lua$") then
      local stock = work:run({ shell.stock_lua, CASES .. name })
      local report, run = work:count(CASES .. name)
      lu.assertEquals(run, stock, name)
      lu.assertEquals(sum(report.insn), report.instructions, name)
      lu.assertEquals(sum(report.functions), report.instructions, name)
      lu.assertEquals(sum(report.lines), report.instructions, name)
      seen = seen + 1
    end
  end
  lu.assertTrue(seen >= 11)
end

-- From `luac -l`: add is ADD, RETURN1, and each turn is MOVE, MOVE, MOVE, CALL, MOVE, FORLOOP.
function tests.test_json_has_the_counts_of_a_loop()
  local work <close> = workspace()
  work:write("loop.lua", LOOP)
  local report = work:count("loop.lua")
  lu.assertEquals(report.insn, {
    VARARGPREP = 1, CLOSURE = 1, LOADI = 4, FORPREP = 1, RETURN = 1,
    MOVE = 400, CALL = 100, FORLOOP = 100, ADD = 100, RETURN1 = 100,
  })
  lu.assertEquals(report.bigram.MOVE, { MOVE = 200, CALL = 100, FORLOOP = 100 })
  lu.assertEquals(report.operand.ADD, { A = { R2 = 100 }, B = { R0 = 100 }, C = { R1 = 100 } })
  lu.assertEquals(report.register["8"], { get = 100, set = 100 })
  lu.assertEquals(report.functions, {
    { name = "main chunk", source = "loop.lua", line = 0, calls = 1, instructions = 608 },
    { name = "add", source = "loop.lua", line = 1, calls = 100, instructions = 200 },
  })
  lu.assertEquals(report.lines[1], { source = "loop.lua", line = 6, instructions = 500 })
end

function tests.test_json_is_nested_like_usage()
  local work <close> = workspace()
  work:write("save.lua", [[
    local ms = require "moonscope"
    local kinds = { "INSN", "OPERAND", "REGISTER" }
    for _, kind in ipairs(kinds) do ms["USAGE_ANALYSIS_" .. kind .. "_START"]() end
    dofile("loop.lua")
    for _, kind in ipairs(kinds) do ms["USAGE_ANALYSIS_" .. kind .. "_STOP"]() end
    ms.save("run.mscope")
    local usage, registers = ms.usage(), {}
    for index, row in pairs(usage.register) do registers[tostring(index)] = row end
    usage.register = registers
    print(require("cjson").encode(usage))]])
  work:write("loop.lua", LOOP)
  local usage = cjson.decode(work:run({ shell.moonscope_lua, "save.lua" }).stdout)
  local report = cjson.decode(work:moonscope("report", "--format", "json", "run.mscope").stdout)
  report.lines = nil
  lu.assertEquals(report, usage)
end

function tests.test_one_file_under_two_spellings_is_one_source()
  local report = count_case("same_file_twice.lua")
  lu.assertEquals(#report.functions, 1)
  lu.assertEquals(report.functions[1].source, "same_file_twice.lua")
  lu.assertEquals(report.functions[1].calls, 4)
end

function tests.test_string_chunks_keep_their_names_and_stay_apart()
  local sources = {}
  for _, row in ipairs(count_case("string_chunks.lua").functions) do
    lu.assertEquals(row.calls, 1)
    sources[#sources + 1] = row.source .. (row.variant and ("#%d"):format(row.variant) or "")
  end
  local function long(side) return ("deep/"):rep(20) .. side .. ("x/"):rep(40) .. "m.lua" end
  lu.assertItemsEquals(sources, {
    "string_chunks.lua", '[string "local s = "a;b"..."]', "rule#1", "rule#2", "no/such/file.lua",
    'q"uote\\ semi;colon\nnext \\xFF', '[string ""]', long("left/"), long("right/"),
  })
end

function tests.test_calls_are_counted_through_errors()
  local report, calls_of = count_case("error_unwind.lua")
  local calls = calls_of(report)
  lu.assertEquals({ calls.inner, calls.outer, calls.after }, { 4, 4, 1 })
  local handler
  for _, row in ipairs(report.functions) do handler = row.line == 5 and row or handler end
  lu.assertEquals(handler.calls, 5)
end

function tests.test_scripts_as_people_save_them()
  local work <close> = workspace()
  local function measure(text)
    work:write("s.lua", text)
    return { work:count("s.lua"), work:moonscope("count", "--annotate", "s.lua").stderr }
  end
  local clean = "\n" .. LOOP
  local expected = measure(clean)
  lu.assertStrContains(expected[2], "\n  500     7    sum = add(sum, i)\n")
  for name, text in pairs({
    crlf = clean:gsub("\n", "\r\n"),
    cr = clean:gsub("\n", "\r"),
    lfcr = clean:gsub("\n", "\n\r"),
    bom = "\239\187\191" .. clean,
    shebang = "#!/usr/bin/env lua" .. clean,
    all = "\239\187\191#!/usr/bin/env lua" .. clean:gsub("\n", "\r\n"),
    no_final_newline = clean:sub(1, -2),
  }) do
    lu.assertEquals(measure(text), expected, name)
  end
  local latin1 = measure("-- caf\233" .. clean)
  lu.assertEquals(latin1[1], expected[1])
  lu.assertStrContains(latin1[2], "-- caf\\xE9\n")
end

function tests.test_paths_with_spaces_and_accents()
  local work <close> = workspace()
  work:run({ "mkdir", "mes données" })
  work:write("mes données/é t é.lua", LOOP)
  work:moonscope("count", "--save", "mes données/à.mscope", "./mes données/é t é.lua")
  work:moonscope("report", "-o", "mes données/ç a.json", "mes données/à.mscope")
  lu.assertEquals(work:json("mes données/ç a.json").functions[2],
    { name = "add", source = "mes données/é t é.lua", line = 1, calls = 100, instructions = 200 })
end

function tests.test_arguments_and_stdin_are_the_scripts()
  local work <close> = workspace()
  work:write("echo.lua", 'print(arg[0], select("#", ...), table.concat(arg, "|"), io.read("a"))')
  local run = work:sh([[printf in | "$MOONSCOPE" count echo.lua -o x --help '' -- 'a b' '!#:+']])
  lu.assertEquals(run.stdout, "echo.lua\t7\t-o|x|--help||--|a b|!#:+\tin\n")
  run = work:sh([[echo 'print(...)' | "$MOONSCOPE" count - piped]])
  lu.assertEquals(run.stdout, "piped\n")
  lu.assertStrContains(run.stderr, "stdin:1")
end

function tests.test_report_gives_what_count_gave_without_the_source()
  local work <close> = workspace()
  work:write("loop.lua", LOOP)
  local counted = work:moonscope("count", "--annotate", "--save", "run.mscope", "loop.lua")
  os.remove(work:path("loop.lua"))
  lu.assertEquals(work:moonscope("report", "run.mscope", "--annotate"),
    { stdout = counted.stderr, stderr = "", status = 0 })
end

function tests.test_report_merges_and_keeps_versions_apart()
  local work <close> = workspace()
  work:write("loop.lua", LOOP)
  work:count("--save", "old.mscope", "loop.lua")
  work:write("loop.lua", (LOOP:gsub("100", "7")))
  work:count("--save", "new.mscope", "loop.lua")
  work:moonscope("report", "--save", "old.mscope", "old.mscope", "new.mscope", "old.mscope")
  work:moonscope("report", "-o", "all.json", "old.mscope")
  local calls, variants = {}, {}
  for _, row in ipairs(work:json("all.json").functions) do
    if row.name == "add" then
      calls[#calls + 1], variants[#variants + 1] = row.calls, row.variant
    end
  end
  lu.assertEquals(calls, { 200, 7 })
  lu.assertItemsEquals(variants, { 1, 2 })
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "counts", tests } }))
