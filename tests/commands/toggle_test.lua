-- `profile --toggle-signal`. Each script signals its own run, and waits until it sees the effect.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

-- The command leads a session, so its id is that of the script's group.
local PRELUDE = [[
local ms = require "moonscope"
local script, command = io.open("/proc/self/stat"):read("a"):match("^(%d+) %b() . %d+ (%d+)")
local targets = { script = script, command = command, group = "-" .. command }
local function wait_until(is_done)
  local stop = os.time() + 20
  repeat os.execute("sleep 0.01") assert(os.time() < stop, "timed out") until is_done()
end
local function is_running() -- ms.profiler.running() is about the script's own switch.
  local before = ms.profiler.snapshot().duration
  return ms.profiler.snapshot().duration > before
end
local function toggle(on)
  assert(is_running() ~= on)
  os.execute("kill -USR2 " .. targets[arg[1] or "command"])
  wait_until(function() return is_running() == on end)
end
local function holds(path, text)
  local file <close> = io.open(path)
  return file and file:read("a"):find(text, 1, true)
end
local function make() return {} end
local function idle() return {} end
local function round(count)
  idle()
  toggle(true)
  os.execute("sleep 0.05") -- A second toggle would have come by now.
  for _ = 1, count do make() end
  toggle(false)
end
]]

local tests = {}

local function run_toggled(work, words)
  return work:sh('exec setsid "$MOONSCOPE" profile --mode alloc --interval 1 --toggle-signal USR2 '
    .. words)
end

local function objects(report)
  local by_name = {}
  for _, row in ipairs(report.profile.alloc.functions) do by_name[row.name] = row.self.objects end
  return { make = by_name.make, idle = by_name.idle }
end

for _, target in ipairs({ "script", "command", "group" }) do
  tests["test_each_stop_rewrites_the_outputs_when_sent_to_the_" .. target] = function()
    local work <close> = workspace()
    work:write("s.lua", PRELUDE .. [[
      round(7001)
      wait_until(function() return holds("out.json", '"objects": 7001') end)
      os.rename("r", "first")
      round(1000)
      wait_until(function() return holds("out.json", '"objects": 8001') end)]])
    local run = run_toggled(work, "-o out.json --save r -- sh -c 'lua s.lua " .. target
      .. "; echo shell lives'")
    lu.assertEquals(run, { status = 0, stdout = "shell lives\n", stderr = "" })
    lu.assertEquals(objects(work:json("out.json")), { make = 8001 })
    work:moonscope("report", "-o", "first.json", "first")
    lu.assertEquals(objects(work:json("first.json")), { make = 7001 })
  end
end

function tests.test_a_shell_in_between_gets_no_signal()
  local work <close> = workspace()
  work:write("s.lua", PRELUDE .. "round(1)")
  work:write("between.sh", "trap 'echo signalled' USR2; lua s.lua; echo done")
  lu.assertEquals(run_toggled(work, "-o out.txt -- env --default-signal=USR2 sh between.sh"),
    { status = 0, stdout = "done\n", stderr = "" })
end

function tests.test_stderr_gets_one_report_for_a_stop_and_one_for_an_end_in_mid_run()
  for ending, expected in pairs({ [""] = 1, ["toggle(true)"] = 2 }) do
    local work <close> = workspace()
    work:write("s.lua", PRELUDE
      .. "round(1) wait_until(function() return holds('errors', 'allocated') end) " .. ending)
    lu.assertEquals(run_toggled(work, "s.lua 2>errors").status, 0)
    lu.assertEquals(select(2, work:read("errors"):gsub(" allocated, in ", "")), expected)
  end
end

function tests.test_with_no_signal_nothing_is_written()
  local work <close> = workspace()
  work:write("s.lua", "os.exit(3)")
  lu.assertEquals(work:run({ shell.moonscope, "profile", "--toggle-signal=sighup", "-o", "out.txt",
    "s.lua" }),
    { status = 3, stdout = "",
      stderr = "moonscope: nothing was profiled: no SIGHUP started it\n" })
  lu.assertFalse(work:has("out.txt"))
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "toggle", tests } }))
