-- Argument: the switch that the cases start and stop, or "none". Each case needs C functions for
-- that, so one run measures one switch. With "beside" after it, the other two are on throughout.
local switches = require "oracle.switches"
local cases = dofile("cases/switching.lua")

local names = {}
for name in pairs(cases) do names[#names + 1] = name end
table.sort(names)

return function(measure, kind, beside)
  local start, stop = switches.action("INSN", "STOP"), switches.action("INSN", "STOP")
  if kind ~= "none" then
    start, stop = switches.action(kind, "START"), switches.action(kind, "STOP")
  end
  for _, name in ipairs(names) do
    measure(name, function()
      if beside then
        switches.start()
        stop()
      end
      return (cases[name](start, stop))
    end)
  end
end
