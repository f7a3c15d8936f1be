-- `-- COMMAND` on programs that link the system's Lua library.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local HOST = os.getenv("STOCK_HOST")

local tests = {}

local function prepared()
  local work = workspace()
  work:write("s.lua", "local function step() end function steps(n) for _ = 1, n do step() end end")
  return work
end

local function steps_in(work, mode)
  local report, run = work:count("--", HOST, mode, "s.lua")
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  return work.calls(report).step, run
end

function tests.test_several_states_on_several_threads()
  local work <close> = prepared()
  lu.assertEquals(steps_in(work, "threads"), 4 * 3 * 10000)
end

function tests.test_a_forked_child_adds_only_its_own()
  local work <close> = prepared()
  lu.assertEquals(steps_in(work, "fork"), 321)
end

local function measured(work, ...)
  local run = work:moonscope(...)
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  return work:json("out.json")
end

function tests.test_timelines_of_threads_and_forked_children()
  local work <close> = prepared()
  for mode, expected in pairs({ threads = { 12, 120000 }, fork = { 2, 321 } }) do
    local timeline = measured(work, "trace", "--capacity=256", "-o", "out.json", "--", HOST, mode,
      "s.lua").timeline
    local counts = {}
    for _, row in ipairs(timeline.names) do counts[row.name] = row.count end
    lu.assertEquals({ timeline.states, counts.step }, expected)
  end
end

-- With an interval of 1, every table is a sample.
function tests.test_profiles_of_threads_and_forked_children()
  local work <close> = workspace()
  work:write("s.lua", [[
    local function step() return {} end
    function steps(n) for _ = 1, n do step() end end]])
  for mode, expected in pairs({ threads = 120000, fork = 321 }) do
    local profile = measured(work, "profile", "--mode=alloc", "--interval=1", "-o", "out.json",
      "--", HOST, mode, "s.lua").profile.alloc
    local objects = {}
    for _, row in ipairs(profile.functions) do objects[row.name] = row.self.objects end
    lu.assertEquals(objects.step, expected)
  end
end

function tests.test_symbols_signals_and_allocator_stay_the_hosts()
  local work <close> = prepared()
  local steps, run = steps_in(work, "own")
  lu.assertEquals({ steps, run }, { 5, work:run({ HOST, "own", "s.lua" }) })
  lu.assertStrMatches(run.stdout, "signal 15: own\nmalloc: %S*libc%.%S*\nallocator: own\nleft: 0\n")
end

function tests.test_gringo()
  local work <close> = workspace()
  work:write("double.lua", "function double(x)\n  return clingo.Number(2 * x.number)\nend")
  work:write("p.lp", '#script (lua)\nclingo = require "clingo" dofile "double.lua"\n#end.\n'
    .. "n(1..5). d(@double(X)) :- n(X).")
  local coverage, run = work:coverage("cover", "--", "gringo", "--text", "p.lp")
  lu.assertEquals(run, work:run({ "gringo", "--text", "p.lp" }))
  lu.assertStrContains(run.stdout, "d(10).")
  lu.assertEquals(coverage["double.lua"].lines["2"], 5)
end

function tests.test_gnuplot()
  local work <close> = workspace()
  work:write("plot.gp", "set term lua tikz\nplot sin(x), cos(x)")
  local report, run = work:count("--", "gnuplot", "plot.gp")
  local function undated(text) return (text:gsub("%%%%[^\n]*", "")) end
  lu.assertEquals({ run.status, run.stderr }, { 0, "" })
  lu.assertEquals(undated(run.stdout), undated(work:run({ "gnuplot", "plot.gp" }).stdout))
  lu.assertStrContains(run.stdout, "\\begin{tikzpicture}")
  lu.assertEquals(work.calls(report)["term.graphics"], 1)
end

function tests.test_a_set_uid_program_ignores_the_settings()
  lu.skipIf(shell.run("id -u").stdout ~= "0\n", "only root can give a file away")
  local work <close> = workspace()
  work:run({ "install", "--owner=65534", "--mode=4755", shell.moonscope_lua, "lua" })
  local run = work:moonscope("count", "--", "./lua", "-e", [[
    print(io.open("/proc/self/status"):read("a"):match("Uid:%s*0%s*(%d+)"),
      os.getenv("MOONSCOPE_RUN_KINDS"), require "moonscope".instrumented())]])
  lu.skipIf(run.stdout:find("^0"), "set-uid has no effect here")
  lu.assertEquals({ run.stdout, run.status }, { "65534\t7\tfalse\n", 1 })
  lu.assertStrMatches(run.stderr, "moonscope: no Lua ran[^\n]*\n")
end

function tests.test_a_moved_tree_uses_its_own_files()
  local work <close> = prepared()
  work:run({ "mkdir", "new place" })
  local bin = os.getenv("MOONSCOPE_BIN")
  work:run({ "cp", "-a", bin, bin .. "/../lib", "new place" })
  work:write("s.lua", [[
    function steps() print(io.open("/proc/self/maps"):read("a"):match("/[^\n]*libmoonscope")) end]])
  local run = work:run({ "new place/bin/moonscope", "count", "--", "sh", "-c",
    'readlink -f "$(command -v lua)"; "$0" own s.lua', HOST })
  lu.assertStrMatches(run.stdout,
    "[^\n]*/new place/bin/moonscope%-lua\n[^\n]*/new place/lib/libmoonscope\n.*")
end

function tests.test_repeatable_says_when_addresses_cannot_be_fixed()
  local work <close> = prepared()
  local run = work:run({ "LD_PRELOAD=" .. os.getenv("NO_PERSONALITY"), shell.moonscope, "count",
    "--repeatable", "-o", "out.txt", "s.lua" })
  lu.assertEquals({ run.status, work:has("out.txt") }, { 0, true })
  lu.assertStrMatches(run.stderr, "moonscope: cannot turn off address randomization[^\n]*\n")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "hosts", tests } }))
