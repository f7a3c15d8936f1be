-- `-- COMMAND` on shell scripts and test runners, and --repeatable.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local STEPS = "local function step() end for _ = 1, ... do step() end"

local tests = {}

function tests.test_streams_arguments_and_status_are_the_commands()
  local work <close> = workspace()
  work:write("s.lua", "print(io.read('a'), ...)")
  local run = work:sh(
    [[printf in | "$MOONSCOPE" count -- sh -c 'lua s.lua "$@"; lua5.4 s.lua; exit 3' sh -o -- '']])
  lu.assertEquals({ run.stdout, run.status }, { "in\t-o\t--\t\n\n", 3 })
  lu.assertStrMatches(run.stderr, "%d+ instructions in 1 function\n.*")
end

function tests.test_search_paths_gain_one_entry()
  local work <close> = workspace()
  local function paths(...)
    local words = { "env", ... }
    for _, word in ipairs({ shell.moonscope, "count", "--", "lua", "-e",
      "print(os.getenv('PATH'), os.getenv('LD_LIBRARY_PATH'))" }) do
      words[#words + 1] = word
    end
    return (work:run(words).stdout:gsub("[^:\t]*/lib/moonscope", "OURS"))
  end
  lu.assertEquals(paths("PATH=/a:/b", "LD_LIBRARY_PATH=/c"), "OURS/bin:/a:/b\tOURS:/c\n")
  lu.assertEquals(paths("-u", "PATH", "LD_LIBRARY_PATH="), "OURS/bin:/usr/bin:/bin\tOURS\n")
end

function tests.test_a_command_that_cannot_start_or_runs_no_lua()
  local work <close> = workspace()
  work:write("s.lua", "")
  work:run({ "install", "s.lua", "tests.sh" })
  for _, case in ipairs({
    { 127, "needs './' before it", "tests.sh" },
    { 127, "cannot run no-such-command: No such file", "no-such-command" },
    { 127, "a script needs no '--'", "s.lua" },
    { 126, "cannot run ./s.lua: Permission denied", "./s.lua" },
    { 1, "no Lua ran under true", "true" },
    { 4, "no Lua ran under sh", "sh", "-c", "exit 4" },
    { 1, "by its full path", shell.stock_lua, "s.lua" },
    { 1, "clear the environment", "env", "-i", shell.moonscope_lua, "s.lua" },
  }) do
    local run = work:moonscope("cover", "-o", "out.txt", "--", table.unpack(case, 3))
    lu.assertEquals({ run.status, work:has("out.txt") }, { case[1], false }, run.stderr)
    lu.assertStrMatches(run.stderr, "moonscope: [^\n]*\n")
    lu.assertStrContains(run.stderr, case[2])
  end
end

function tests.test_200_parallel_children_lose_no_count()
  local work <close> = workspace()
  work:write("s.lua", STEPS)
  local report, run =
    work:count("--", "sh", "-c", 'for n in $(seq 200); do lua s.lua "$n" & done; wait')
  lu.assertEquals({ work.calls(report).step, run.stderr }, { 200 * 201 / 2, "" })
end

function tests.test_a_killed_child_is_missing_and_the_rest_is_merged()
  local work <close> = workspace()
  work:write("s.lua", STEPS)
  work:write("killed.lua", "os.execute('kill -KILL $PPID')")
  local coverage, run =
    work:coverage("cover", "--", "sh", "-c", "lua s.lua 3; lua killed.lua; lua s.lua 4")
  lu.assertEquals({ coverage.names, coverage["s.lua"].functions[1].calls }, { { "s.lua" }, 7 })
  lu.assertStrMatches(run.stderr, ".*moonscope: the counts of process %d+ are missing[^\n]*\n")
end

function tests.test_busted()
  local work <close> = workspace()
  work:write("src/sign.lua", [[
    return function(n)
      if n < 0 then
        return -1
      end
      return 1
    end]])
  work:write("spec/sign_spec.lua", [[
    it("is positive", function() assert.equal(1, require "src.sign"(5)) end)
    it("runs on 5.4", function() assert.equal("Lua 5.4", _VERSION) end)]])
  local coverage, run = work:coverage("cover", "--", "busted")
  lu.assertStrContains(run.stdout, "2 successes / 0 failures")
  lu.assertEquals({ run.status, coverage.names }, { 0, { "spec/sign_spec.lua", "src/sign.lua" } })
  local lines = coverage["src/sign.lua"].lines
  lu.assertEquals({ lines["2"], lines["3"], lines["5"] }, { 1, 0, 1 })
  lu.assertTrue(coverage.left_out > 20)
end

-- Its work depends on the order of `pairs` over strings and tables, and on math.random.
local UNSTEADY = [[
  local json, pretty = require "dkjson", require "pl.pretty"
  local words, order = {}, {}
  for i = 1, 60 do words["word" .. i], words[{ i }] = i, i end
  for _, value in pairs(words) do order[#order + 1] = value end
  table.sort(order, function(a, b) return a < b end)
  print(#pretty.write(json.decode(json.encode({ table.unpack(order, math.random(50)) }))))]]

function tests.test_100_repeatable_runs_give_one_total()
  local work <close> = workspace()
  work:write("s.lua", UNSTEADY)
  local function distinct_totals(count, options)
    local run = work:sh(([[for n in $(seq %d); do
      PADDING=$(seq "$n") "$MOONSCOPE" count %s s.lua 2>&1 | grep 'instructions in'
    done | sort | uniq -c]]):format(count, options))
    return select(2, run.stdout:gsub("\n", "")), run.stdout
  end
  lu.assertTrue(distinct_totals(5, "") > 1)
  local _, totals = distinct_totals(100, "--repeatable")
  lu.assertStrMatches(totals, " *100 [^\n]*\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "children", tests } }))
