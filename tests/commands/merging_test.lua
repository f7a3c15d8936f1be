-- `report` on runs from several checkouts and folders.
local lu = require "luaunit"
local workspace = require "commands.workspace"

local MODULE = "if ... == 'yes' then\n  return 1\nend\nreturn 2"

local tests = {}

local function checkouts(...)
  local work = workspace()
  for _, folder in ipairs({ ... }) do
    work:write(folder .. "/src/m.lua", MODULE)
    work:write(folder .. "/t/run.lua", "loadfile(arg[1])(arg[2])")
  end
  return work
end

local function record(work, name, folder, words)
  local line = 'cd %s && "$MOONSCOPE" cover --save %s %s'
  lu.assertEquals(work:sh(line:format(folder, work:path(name), words)).status, 0)
end

function tests.test_a_forgotten_name_after_save_does_not_cost_a_shard()
  local work <close> = workspace()
  work:write("s.lua", "return 1")
  for _, name in ipairs({ "s1.mscope", "s2.mscope", "s10.mscope", "all.mscope" }) do
    work:moonscope("count", "--save", name, "s.lua")
  end
  local before = work:read("s1.mscope")
  local run = work:moonscope("report", "--save", "s1.mscope", "s10.mscope", "s2.mscope")
  lu.assertEquals({ run.status, work:read("s1.mscope") }, { 2, before })
  lu.assertStrContains(run.stderr, "will not replace s1.mscope")
  for _, sum in ipairs({ "all.mscope", "s3.mscope", "s1.mscope" }) do
    lu.assertEquals(work:moonscope("report", "--save", sum, "s2.mscope", "s1.mscope").status, 0)
  end
end

function tests.test_runs_from_any_folder_of_any_checkout_in_any_order()
  local work <close> = checkouts("a", "far/away/b", "c")
  record(work, "1", "a", "t/run.lua src/m.lua yes")
  record(work, "2", "far/away/b/t", "run.lua ../src/m.lua no")
  record(work, "3", "c/src", "../t/run.lua m.lua no")
  for order in ("123 132 213 231 312 321"):gmatch("%d+") do
    local coverage = work:coverage("report", order:match("(.)(.)(.)"))
    lu.assertEquals(coverage.names, { "src/m.lua", "t/run.lua" }, order)
    lu.assertEquals(coverage["src/m.lua"].lines, { ["1"] = 3, ["2"] = 1, ["4"] = 2 }, order)
  end
end

function tests.test_two_versions_are_never_summed()
  local work <close> = checkouts("a", "b")
  work:write("b/src/m.lua", "\239\187\191#!lua\n" .. MODULE)
  record(work, "1", "a", "t/run.lua src/m.lua yes")
  record(work, "2", "b", "t/run.lua src/m.lua no")
  local files = work:coverage("report", "--include=src/*", "1", "2").files
  lu.assertItemsEquals({ files[1].lines, files[2].lines },
    { { ["1"] = 1, ["2"] = 1, ["4"] = 0 }, { ["2"] = 1, ["3"] = 0, ["5"] = 1 } })
  lu.assertEquals({ files[1].variant, files[2].variant }, { 1, 2 })

  local function lcov_in(folder)
    local run = work:sh(([[cd %s && "$MOONSCOPE" report --format lcov --exclude 't/*' ../1 ../2 |
      grep -E '^(SF|DA):' | xargs]]):format(folder))
    return run.stdout, run.stderr
  end
  lu.assertEquals(lcov_in("a"), "SF:src/m.lua DA:1,1 DA:2,1 DA:4,0\n")
  local written, warning = lcov_in("b")
  lu.assertEquals(written, "SF:src/m.lua DA:2,1 DA:3,0 DA:5,1\n")
  lu.assertStrMatches(warning, "[^\n]*src/m.lua, only the one on disk is written\n")
  work:write("b/src/m.lua", "")
  lu.assertStrMatches(lcov_in("b"), "SF:src/m.lua#1 DA.* SF:src/m.lua#2 DA.*")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "merging", tests } }))
