-- The USDT probes, as gdb sees them.
local List = require "pl.List"
local lu = require "luaunit"
local ms = require "moonscope"
local profiling = require "profiler.profiling"
local shell = require "support.shell"

-- LeakSanitizer cannot run under a debugger.
local ENV = { ASAN_OPTIONS = "detect_leaks=0" }
local GDB = { "gdb", "-batch", "-nx", "--readnever", "-iex", "set debuginfod enabled off",
  "-x", "commands.gdb" }

local FORMATS = {
  function__entry = "%s %s %d", function__return = "%s %s %d", line = "%s %d", error = "%s",
  resume = "%p", yield = "%p", load = "%s", gc__start = "%ld", gc__done = "%ld", user = "%s %s %ld",
}

-- gdb's commands to print each firing of a probe, and then to go on, or else do `action`.
local function watch(probe, action)
  local arguments = List()
  for format in FORMATS[probe]:gmatch("%S+") do
    arguments:append((format == "%s" and "(char *)" or "") .. "$_probe_arg" .. #arguments)
  end
  return ('break -probe-stap moonscope:%s\ncommands\nsilent\nprintf "@%s %s\\n", %s\n%s\nend\n')
    :format(probe, probe, FORMATS[probe], arguments:concat(", "), action or "continue")
end

-- Returns the lines that gdb and the script have marked with an @.
local function run_gdb(command, commands, script)
  local folder <close> = shell.scratch()
  shell.write(folder / "commands.gdb", commands)
  shell.write(folder / "subject.lua", script)
  command.cwd, command.env = folder.path, ENV
  local result = shell.run(command)
  lu.assertEquals(result.status, 0, result.stderr)
  return List(("\n" .. result.stdout):gmatch("\n@([^\n]*)"))
end

local function trace(probes, script)
  local command = List(GDB):extend({ "--args", shell.moonscope_lua, "-E", "subject.lua" })
  return run_gdb(command, List(probes):map(watch):concat() .. "run\n", script)
end

local tests = {}

function tests.test_calls_lines_loads_and_errors()
  lu.assertEquals(trace({ "function__entry", "function__return", "line", "load", "error" }, [[
local function fail(value)
  error(value)
end
pcall(fail, "no luck")
pcall(fail, setmetatable({}, { __tostring = os.exit }))
load("return", "@./other.lua")
]]), {
    "load subject.lua", "function__entry subject.lua main chunk 0", "line subject.lua 3",
    "line subject.lua 4", "function__entry subject.lua fail 1", "line subject.lua 2",
    "error subject.lua:2: no luck", "function__return subject.lua fail 1",
    "line subject.lua 5", "function__entry subject.lua fail 1", "line subject.lua 2",
    "error table", "function__return subject.lua fail 1",
    "line subject.lua 6", "load other.lua", "function__return subject.lua main chunk 0",
  })
end

function tests.test_coroutines_and_the_user_probe()
  local seen = trace({ "resume", "yield", "user" }, [[
    local ms = require "moonscope"
    local co = coroutine.create(coroutine.yield)
    ms.probe(("%p"):format(co), tostring(ms.probe_enabled()), math.mininteger)
    coroutine.resume(co)
    coroutine.resume(co)
    ms.probe("bare")
  ]])
  local co = seen[1]:match("^user (0x%x+)")
  lu.assertEquals(seen, { ("user %s true %d"):format(co, math.mininteger),
    "resume " .. co, "yield " .. co, "resume " .. co, "user bare  0" })
end

function tests.test_the_collector()
  local seen = trace({ "gc__start", "gc__done", "user" }, [[
    local ms = require "moonscope"
    collectgarbage("stop")
    for _ = 1, 5000 do local _ = {} end
    local before = collectgarbage("count")
    collectgarbage()
    local after = collectgarbage("count")
    ms.probe("gc__start", "", before * 1024)
    ms.probe("gc__done", tostring(ms.instrumented()), after * 1024)
  ]]):slice(-4)
  local before, after = seen[3]:match("%d+$"), seen[4]:match("%d+$")
  lu.assertEquals(seen:slice(1, 2), { "gc__start " .. before, "gc__done " .. after })
  lu.assertTrue(before - after >= 100000)
end

-- The shell becomes gdb, since many systems let a process attach only to its own children.
function tests.test_attaching_to_a_running_process_and_detaching()
  local command = List({ "sh", "-c",
    'mkfifo ready; "$0" -E subject.lua & read -r _ < ready; exec "$@" -p $!', shell.moonscope_lua })
  local commands = watch("function__entry") .. watch("user", "") .. "continue\ndetach\n"
  local seen = run_gdb(command:extend(GDB), commands, [[
    local ms = require "moonscope"
    local function work() end
    local deadline, before = os.time() + 60, ms.instrumented()
    assert(io.open("ready", "w")):write("\n"):close()
    repeat until ms.instrumented() or os.time() > deadline
    work()
    ms.probe("attached", tostring(ms.instrumented()))
    work()
    print("\n@before " .. tostring(before) .. ", after " .. tostring(ms.instrumented()))
  ]])
  lu.assertItemsEquals(seen,
    { "function__entry subject.lua work 2", "user attached true 0", "before false, after false" })
end

function tests.test_with_no_tracer()
  lu.assertEquals({ ms.probe_enabled(), ms.instrumented(), ms.probe("name", "text", 1) },
    { false, false })
  lu.assertErrorMsgContains("bad argument #1", ms.probe)
  lu.assertErrorMsgContains("bad argument #2", ms.probe, "name", {})
  lu.assertErrorMsgContains("bad argument #3", ms.probe, "name", "text", 1.5)
end

profiling.run_tests("probes", tests)
