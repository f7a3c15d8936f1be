-- However a script ends, its report is written once and whole, and the command ends as it did.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

-- `command` and `script` are the two process ids. Spinning gives up, so a lost signal fails a test.
local PRELUDE = [[
local function step() end
for _ = 1, 1000 do step() end
local script, command = io.open("/proc/self/stat"):read("a"):match("^(%d+) %b() . (%d+)")
local function spin() local stop = os.time() + 20 while os.time() < stop do end os.exit(99) end
local function kill(signal, target) Killer = io.popen(("kill -%s %s"):format(signal, target)) end
]]

local tests = {}

local function assert_whole(work, text)
  lu.assertEquals(select(2, text:gsub('"insn"', "")), 1, text)
  work:write("found.json", text:match("{\r?\n.*}"))
  lu.assertEquals(work.calls(work:json("found.json")).step, 1000)
end

-- The command leads a session of its own, so that a test can signal its whole group.
local function check_ending(ending, status)
  local work <close> = workspace()
  work:write("s.lua", PRELUDE .. ending)
  local run = work:run({
    "setsid", shell.moonscope, "count", "--format=json", "--save=run.mscope", "s.lua",
  })
  lu.assertEquals(run.status, status, run.stderr)
  assert_whole(work, run.stderr)
  assert_whole(work, work:moonscope("report", "--format=json", "run.mscope").stdout)
  return run
end

for name, case in pairs({
  normal_end = { "", 0 },
  error = { "error('planned')", 1 },
  exit = { "os.exit(3)", 3 },
  exit_with_close = { "os.exit(4, true)", 4 },
  change_of_directory = { "assert(require('lfs').chdir('/'))", 0 },
  closed_stderr = { "io.stderr:close()", 0 },
}) do
  tests["test_" .. name] = function() check_ending(case[1], case[2]) end
end

for target, word in pairs({ command = "command", script = "script", group = "'-' .. command" }) do
  for signal, number in pairs({ HUP = 1, USR1 = 10, USR2 = 12, TERM = 15 }) do
    tests[("test_%s_to_the_%s"):format(signal, target)] = function()
      check_ending(("kill('%s', %s) spin()"):format(signal, word), "signal " .. number)
    end
  end

  -- A second interrupt would end the script during its sleep.
  tests["test_INT_to_the_" .. target .. "_arrives_once"] = function()
    local run = check_ending(([[
      print(select(2, pcall(function() kill('INT', %s) spin() end)))
      io.popen("sleep 0.1"):close()]]):format(word), 0)
    lu.assertStrMatches(run.stdout, "[^\n]*interrupted!\n")
  end
end

function tests.test_QUIT()
  local work <close> = workspace()
  work:write("s.lua", PRELUDE .. "kill('QUIT', command) spin()")
  local run = work:sh('ulimit -c 0; exec "$MOONSCOPE" count --format json s.lua')
  lu.assertEquals(run.status, "signal 3")
  assert_whole(work, run.stderr)
end

function tests.test_ctrl_c_on_a_terminal()
  local work <close> = workspace()
  work:write("s.lua", PRELUDE .. "io.open('ready', 'w'):close() spin()")
  local run = work:sh([[mkfifo ready; { cat ready; printf '\003'; } | ]]
    .. work.on_terminal('exec "$MOONSCOPE" count --format json s.lua'))
  lu.assertEquals(run.status, 1)
  lu.assertStrContains(run.stdout, "interrupted!")
  assert_whole(work, run.stdout)
end

function tests.test_a_reader_that_goes_away()
  local work <close> = workspace()
  work:write("s.lua", PRELUDE .. "for i = 1, 1e7 do print(i) end")
  local run = work:sh('{ "$MOONSCOPE" count -o out.json s.lua; echo $? >status; } | head -n 1')
  lu.assertEquals({ run.stdout, work:read("status") }, { "1\n", "141\n" })
  assert_whole(work, work:read("out.json"))
end

function tests.test_a_killed_child_is_missing_and_the_rest_is_merged()
  local work <close> = workspace()
  work:write("killed.lua", PRELUDE .. "print(script) io.flush() kill('KILL', script) spin()")
  work:write("fine.lua", PRELUDE)
  work:write("s.lua", PRELUDE .. [[
    for _, name in ipairs({ "killed.lua", "fine.lua" }) do
      os.execute(("exec '%s' %s"):format(arg[-1], name))
    end]])
  local report, run = work:count("s.lua")
  lu.assertEquals(work.calls(report).step, 2000)
  lu.assertEquals(run.status, 0)
  lu.assertStrMatches(run.stderr,
    "moonscope: the counts of process " .. run.stdout:match("%d+") .. " are missing[^\n]*\n")

  work:write("out.txt", "earlier")
  run = work:moonscope("count", "-o", "out.txt", "killed.lua")
  lu.assertEquals({ run.status, work:read("out.txt") }, { "signal 9", "earlier" })
  lu.assertStrMatches(run.stderr, "moonscope: [^\n]* missing[^\n]*\n")
end

function tests.test_the_script_inherits_signal_settings_and_descriptors()
  local work <close> = workspace()
  work:write("s.lua", [[
    local status <close> = io.open("/proc/self/status")
    print(status:read("a"):match("SigBlk.-\nSigIgn.-\n"))
    for name in require("lfs").dir("/proc/self/fd") do print(name) end
    os.exit(5)]])
  for _, signals in ipairs({ "PIPE", "HUP,CHLD,QUIT,XFSZ" }) do
    local function run(...)
      return work:run({ "env", "--ignore-signal=" .. signals, "--block-signal=USR1", ... })
    end
    lu.assertEquals(run(shell.moonscope, "count", "-o", "out.txt", "s.lua"),
      run(shell.stock_lua, "s.lua"))
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "endings", tests } }))
