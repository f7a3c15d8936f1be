-- Which sources a coverage report lists, and --fail-under.
local lu = require "luaunit"
local workspace = require "commands.workspace"

local tests = {}

local function prepared()
  local work = workspace()
  work:write("main.lua", 'require "src.used" require "argparse" load("return 1", "=rule")()')
  work:write("src/used.lua", "return 1")
  work:write("src/deep/never.lua", "\239\187\191#!lua\r\nif ... then\r\n  print('ran')\r\nend")
  work:write("src/notes.txt", "not Lua")
  work:write("src/.hidden/h.lua", "return 1")
  work:write("bin/tool", "#!/usr/bin/env lua\nreturn 1")
  work:run({ "ln", "-s", "..", "src/loop" })
  return work
end

function tests.test_by_default_the_loaded_files_under_the_working_directory()
  local work <close> = prepared()
  local coverage = work:coverage("cover", "main.lua")
  lu.assertEquals({ coverage.names, coverage.left_out }, { { "main.lua", "src/used.lua" }, 2 })
  lu.assertStrContains(work:moonscope("cover", "main.lua").stderr,
    "\nLeft out: 1 other file and 1 string chunk.")
  lu.assertStrContains(work:sh('cd bin && "$MOONSCOPE" cover ../src/used.lua').stderr,
    "Covered 1 of 1 lines")
end

function tests.test_globs()
  local work <close> = prepared()
  local in_src = { "src/deep/never.lua", "src/used.lua" }
  for _, case in ipairs({
    { in_src, "--include", "src/*" },
    { in_src, "--include", "./src/" },
    { in_src, "--include", "s?c/*.lua" },
    { in_src, "--include", work:path("src/*") },
    { in_src, "--include", ".", "--exclude", "main.lua" },
    { { "src/used.lua" }, "--include", "src/*", "--exclude", "*/deep" },
    { { "main.lua" }, "--exclude", "src/*" },
    { { "bin/tool", "rule" }, "--include", "rule", "--include", "bin/tool" },
    { {}, "--include", "none/*" },
  }) do
    case[#case + 1] = "main.lua"
    local coverage, run = work:coverage("cover", table.unpack(case, 2))
    lu.assertEquals({ coverage.names, run.stderr }, { case[1], "" }, case[3])
  end
  lu.assertStrMatches(work:coverage("cover", "--include=*/argparse.lua", "main.lua").names[1],
    "/usr/.*/argparse.lua")
end

function tests.test_a_glob_may_start_with_a_link_or_a_parent_folder()
  local work <close> = prepared()
  work:write("odd[1]/m.lua", "return 1")
  work:run({ "ln", "-s", "src", "lib" })
  work:run({ "ln", "-s", "odd[1]", "even" })
  local in_src = { "src/deep/never.lua", "src/used.lua" }
  for _, case in ipairs({
    { in_src, "--include=lib" },
    { in_src, "--include=bin/../src/*.lua" },
    { in_src, "--include", work:path("src/loop/src") },
    { { "odd[1]/m.lua" }, "--include=even/*" },
    { { "main.lua" }, "--exclude=lib" },
  }) do
    case[#case + 1] = "main.lua"
    lu.assertEquals(work:coverage("cover", table.unpack(case, 2)).names, case[1], case[2])
  end
  local run = work:sh('cd bin && "$MOONSCOPE" cover --include ../src -- lua ../src/used.lua')
  lu.assertStrContains(run.stderr, "Covered 1 of 4 lines")
end

function tests.test_an_empty_lcov_file_is_not_written_silently()
  local work <close> = prepared()
  local run = work:moonscope("cover", "--include=scr", "-o", "lcov.info", "main.lua")
  lu.assertStrMatches(run.stderr, "moonscope: the report is empty[^\n]*\n")
end

function tests.test_a_file_never_loaded_is_at_zero_and_is_not_run()
  local work <close> = prepared()
  work:write("src/broken.lua", "return +")
  local coverage, run = work:coverage("cover", "--include=src/*", "--save=r", "main.lua")
  local never = coverage["src/deep/never.lua"]
  lu.assertEquals(never.lines, { ["2"] = 0, ["3"] = 0, ["4"] = 0 })
  lu.assertEquals(never.totals.branches, { covered = 0, total = 2 })
  lu.assertEquals({ run.status, run.stdout, #coverage.files, coverage.left_out }, { 0, "", 2, 3 })
  lu.assertStrMatches(run.stderr, "moonscope: src/broken.lua is left out: [^\n]*:1: unexp[^\n]*\n")
  work:run({ "rm", "-r", "src" })
  lu.assertEquals(work:coverage("report", "--include=src/*", "r"), coverage)
end

function tests.test_the_gate_is_not_met_while_an_included_file_does_not_compile()
  local work <close> = prepared()
  work:write("src/broken.lua", "return +")
  local run = work:moonscope("cover", "--include=src/*", "--fail-under=1", "main.lua")
  lu.assertEquals(run.status, 1)
  lu.assertStrContains(run.stderr, "does not compile, so --fail-under 1 is not met")
  run = work:moonscope("cover", "--include=src/*", "--exclude=*/broken.lua", "--fail-under=1",
    "main.lua")
  lu.assertEquals(run.status, 0)
end

-- The lost process's file would otherwise drop out of the total, and raise the share.
function tests.test_the_gate_is_not_met_when_a_process_is_lost()
  local work <close> = workspace()
  work:write("whole.lua", "return")
  work:write("killed.lua", "os.execute('kill -KILL $PPID')")
  local runs = {
    work:moonscope("cover", "--fail-under=1", "--save=short", "--", "sh", "-c",
      "lua killed.lua; lua whole.lua"),
    work:moonscope("report", "--fail-under=1", "short"),
  }
  for _, run in ipairs(runs) do
    lu.assertEquals(run.status, 1)
    lu.assertStrContains(run.stderr, "incomplete, so --fail-under 1 is not met")
  end
  lu.assertEquals(work:moonscope("report", "short").status, 0)
end

function tests.test_a_glob_that_lists_nothing_is_named()
  local work <close> = prepared()
  local _, run = work:coverage("cover", "--include=scr/*", "--include=src/*", "--include=rule",
    "main.lua")
  lu.assertEquals(run.stderr, "moonscope: --include scr/* lists nothing\n")
end

function tests.test_report_takes_the_same_options_from_any_folder()
  local work <close> = prepared()
  work:moonscope("cover", "--save=r", "main.lua")
  local expected = work:moonscope("cover", "--annotate", "--include=src/*", "main.lua").stderr
  for _, folder in ipairs({ ".", "bin" }) do
    local line = [[cd %s && "$MOONSCOPE" report --annotate --include 'src/*' %s]]
    lu.assertEquals(work:sh(line:format(folder, work:path("r"))).stdout, expected)
  end
end

function tests.test_fail_under()
  local work <close> = workspace()
  work:write("s.lua", "if not arg then\n  print()\nend\nprint()\nprint()\nos.exit(tonumber(...))")
  for limit, status in pairs({ ["0"] = 0, ["80"] = 0, ["80%"] = 0, ["80.01"] = 1, ["100"] = 1 }) do
    local run = work:moonscope("cover", "--fail-under", limit, "--save=r", "s.lua", 0)
    lu.assertEquals(run.status, status, limit)
    lu.assertStrContains(run.stderr, "Covered 4 of 5 lines")
    lu.assertEquals(run.stderr:find("is 80.0%% %(4 of 5%), which is below") and 1 or 0, status)
    lu.assertEquals(work:moonscope("report", "--fail-under", limit, "r").status, status, limit)
  end
  lu.assertEquals(work:moonscope("cover", "--fail-under=90", "s.lua", 7).status, 7)
  lu.assertEquals(work:moonscope("report", "--fail-under=1", "--include=none", "r").status, 1)
end

function tests.test_report_renders_the_kinds_that_it_is_given()
  local work <close> = workspace()
  work:write("s.lua", "print()")
  local counted = work:moonscope("count", "--save=counts", "s.lua").stderr
  local covered = work:moonscope("cover", "--save=covered", "s.lua").stderr
  lu.assertEquals(work:moonscope("report", "covered", "counts").stdout, counted .. "\n" .. covered)
  for _, words in ipairs({
    { "--format=lcov", "counts" },
    { "--fail-under=1", "counts" },
    { "--format=callgrind", "covered" },
  }) do
    local run = work:moonscope("report", table.unpack(words))
    lu.assertEquals({ run.status, run.stdout }, { 1, "" })
    lu.assertStrMatches(run.stderr, "[^\n]* a recording made by 'moonscope co[^\n]*\n")
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "selection", tests } }))
