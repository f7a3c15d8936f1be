-- The line that says what a command is doing. A pipe that is slow to fill stands for long work.
local lu = require "luaunit"
local workspace = require "commands.workspace"

local ERASE = "\r\27[K"

local tests = {}

-- The second recording comes only once `shown` has appeared in the file "seen", or after `tries`.
local function report_slowly(is_on_terminal, shown, tries)
  local work <close> = workspace()
  work:write("s.lua", "")
  work:moonscope("count", "--save", "a.mscope", "s.lua")
  local line = '"$MOONSCOPE" report a.mscope slow'
  work:sh(([[
    mkfifo slow; : >seen
    { for try in $(seq %d); do grep -q '%s' seen && break; sleep 0.1; done; cat a.mscope >slow; } &
    %s </dev/null >seen 2>&1; wait
  ]]):format(tries, shown, is_on_terminal and work.on_terminal(line) or line))
  return work:read("seen")
end

function tests.test_long_work_is_shown_on_a_terminal_and_wiped_before_the_report()
  local seen = report_slowly(true, "recording 2 of 2", 600)
  local expected = ERASE .. "Reading recording 2 of 2" .. ERASE .. "Writing the text report"
  lu.assertStrContains(seen, expected .. ERASE .. "\27[1m4 instructions")
end

function tests.test_the_alarm_signal_stays_the_programs()
  local work <close> = workspace()
  work:write("s.lua", 'os.execute("kill -ALRM $PPID")')
  local line = [[trap '' ALRM; "$MOONSCOPE" overhead --rounds 2 -o /dev/null s.lua]]
  lu.assertEquals(work:sh(work.on_terminal(line) .. " </dev/null").status, 0)
end

function tests.test_nothing_is_shown_elsewhere()
  local seen = report_slowly(false, "Reading", 6)
  lu.assertStrMatches(seen, "4 instructions[^\r\27]*")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "progress", tests } }))
