-- Usage, from tests/ and on either interpreter: LUA oracle/driver.lua SCENARIO [ARG...]
-- Runs oracle/scenarios/SCENARIO.lua, and prints for each of its measurements a `# name` line,
-- a `result` line and the figures.
local ms = require "moonscope"
local figures = require "oracle.figures"
local switches = require "oracle.switches"

local function report(name, result, usage)
  local quoted = ("%q"):format(tostring(result)):gsub("\n", "n")
  io.write("# ", name, "\nresult = ", quoted, "\n")
  for _, line in ipairs(figures(usage)) do io.write(line, "\n") end
end

-- `run` finds the switches off and clear, and sets them itself. It returns its result, and may
-- add a snapshot from the middle of its work.
local function measure(name, run)
  switches.clear()
  local result, earlier = run()
  switches.stop()
  report(name, result, ms.usage())
  if earlier then report(name .. ", part way", result, earlier) end
end

require("oracle.scenarios." .. arg[1])(measure, table.unpack(arg, 2))
