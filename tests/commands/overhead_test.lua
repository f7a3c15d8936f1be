-- What `overhead` runs and reports. Its statistics are tested on fixed numbers, in recording/.
local lu = require "luaunit"
local shell = require "support.shell"
local workspace = require "commands.workspace"

local NAMES = {
  "untraced", "count", "cover", "profile", "trace", "line_tracepoint", "call_tracepoint",
  "after_disable", "debug.sethook",
}

local LOG = 'local function log(...) io.open("log", "a"):write(...):write("\\n"):close() end\n'

local tests = {}

local function prepared(script)
  local work = workspace()
  work:write("s.lua", script)
  return work
end

-- The first run, and then two rounds.
local function for_each_run(line) return (line .. "\n"):rep(1 + 2 * #NAMES) end

-- From `luac -l`: 608 instructions and 100 times 2. Lines 3 and 4 fire once, 5 fires 101 times,
-- 6 and 2 fire 100 times, and 7 once.
function tests.test_rows_and_events()
  local work <close> = prepared([[
    local function add(a, b)
      return a + b
    end
    local sum = 0
    for i = 1, 100 do
      sum = add(sum, i)
    end]])
  lu.assertEquals(work:moonscope("overhead", "--rounds=3", "-o", "o.json", "s.lua").status, 0)
  local report, events = work:json("o.json"), {}
  for i, row in ipairs(report.runs) do
    lu.assertEquals({ row.name, #row.seconds }, { NAMES[i], 3 })
    events[i] = row.events or 0
  end
  lu.assertEquals(events, { 0, 808, 304, 0, 202, 304, 202, 0, 304 })
end

function tests.test_each_row_is_what_it_says_and_the_order_rotates()
  local work <close> = prepared(LOG .. [[
    local function is_hooked() return debug.gethook() ~= nil end
    local _, in_created = coroutine.resume(coroutine.create(is_hooked))
    log(os.getenv("MOONSCOPE_RUN_FOLDER") and os.getenv("MOONSCOPE_RUN_KINDS")
      or require "moonscope".instrumented() and "T"
      or is_hooked() and in_created and coroutine.wrap(is_hooked)() and "H" or "-")]])
  work:moonscope("overhead", "--rounds=3", "s.lua")
  lu.assertEquals(work:read("log"):gsub("\n", ""),
    "1" .. "-781632TT-H" .. "781632TT-H-" .. "81632TT-H-7")
end

function tests.test_arg_and_lua_init_are_the_users_and_output_is_shown_once()
  local work <close> = prepared(LOG .. [[
    print("out") io.stderr:write("err\n")
    log(table.concat(arg, "|", -1), " ", ..., " ", tostring(arg[-2] or arg[-3]), " ", Init, " ",
      os.getenv("LUA_INIT"))]])
  local run = work:sh('LUA_INIT=Init=1 "$MOONSCOPE" overhead --rounds 2 s.lua -e "a b"')
  lu.assertEquals({ run.status, run.stdout }, { 0, "out\n" })
  lu.assertStrMatches(run.stderr, "err\n2 rounds, [^\r\27]*\ndebug.sethook [^\n]*\n")
  lu.assertEquals(work:read("log"),
    for_each_run(shell.moonscope_lua .. "|s.lua|-e|a b -e nil 1 Init=1"))
end

function tests.test_every_run_gets_the_same_input()
  local command = '"$MOONSCOPE" overhead --rounds 2 s.lua'
  for _, case in ipairs({
    { "'a'", "head -c 300000 /dev/zero | " .. command, 300000 },
    { "'a'", "{ read -r first; " .. command .. "; } <input", 4 },
    { "'l'", "yes abc | " .. command, 3 },
    { "'l'", "mkfifo open; exec 3<>open; echo ab >&3; " .. command .. " <open", 2 },
    { "'a'", "echo typed | TERMINAL", 0 },
  }) do
    local work <close> = prepared(LOG .. "log(#io.read(" .. case[1] .. "))")
    work:write("input", "skipped\nrest")
    local run = work:sh((case[2]:gsub("TERMINAL", work.on_terminal(command))))
    lu.assertEquals({ run.status, work:read("log") }, { 0, for_each_run(case[3]) }, case[2])
  end
end

function tests.test_a_script_from_stdin()
  local work <close> = prepared(LOG .. "log('ran')")
  lu.assertEquals(work:sh('cat s.lua | "$MOONSCOPE" overhead --rounds 2 -').status, 0)
  lu.assertEquals(work:read("log"), for_each_run("ran"))
end

function tests.test_progress_on_a_terminal_is_wiped()
  local work <close> = prepared("")
  local run = work:sh(work.on_terminal('"$MOONSCOPE" overhead --rounds 2 s.lua') .. " </dev/null")
  lu.assertStrContains(run.stdout, "\r\27[KRound 2 of 2: untraced\r\27[K\27[1m2 rounds")
end

function tests.test_a_failing_script_is_reported_and_not_timed()
  for script, expected in pairs({
    ["error('planned')"] = { 1, ".*planned.*: the first run exited with 1\n" },
    ["os.exit(debug.gethook() and 5 or 0)"] = { 5, "[^\n]*the debug.sethook run exited with 5\n" },
  }) do
    local work <close> = prepared(script)
    local run = work:moonscope("overhead", "-o", "out.txt", "s.lua")
    lu.assertEquals({ run.status, work:has("out.txt") }, { expected[1], false })
    lu.assertStrMatches(run.stderr, expected[2])
  end
end

function tests.test_ctrl_c_ends_it_quietly_and_leaves_nothing()
  local work <close> = prepared([[
    if os.getenv("MOONSCOPE_RUN_KINDS") ~= "7" then return end
    io.open("ready", "w"):close()
    local stop = os.time() + 20
    pcall(function() while os.time() < stop do end end)]])
  local run = work:sh([[mkfifo ready; { cat ready; printf '\003'; } | ]]
    .. work.on_terminal('exec "$MOONSCOPE" overhead -o out.txt s.lua'))
  lu.assertEquals({ run.status, work:has("out.txt") }, { 130, false })
  lu.assertStrMatches(run.stdout, "[^\n]*Round 1: count[^\n]*\r\27%[K")
end

function tests.test_usage_errors()
  local work <close> = prepared("print('ran')")
  work:run({ "mkfifo", "pipe" })
  for cause, words in pairs({
    ["from 2 to 10000, not '1'"] = { "--rounds=1", "s.lua" },
    ["--save: unknown option"] = { "--save", "x", "s.lua" },
    ["no '-- COMMAND'"] = { "--", "lua", "s.lua" },
    ["it is the script"] = { "-o", "s.lua", "s.lua" },
    ["only once"] = { "pipe" },
  }) do
    local run = work:moonscope("overhead", table.unpack(words))
    lu.assertEquals({ run.status, run.stdout }, { 2, "" })
    lu.assertStrContains(run.stderr, cause)
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "overhead", tests } }))
