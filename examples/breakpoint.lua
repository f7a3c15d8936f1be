-- Prints the local variables each time one line is about to run. Other code is not slowed.
--   moonscope-lua examples/breakpoint.lua
local ms = require "moonscope"

---@param a integer
---@param b integer
---@return integer
local function gcd(a, b)
  while b ~= 0 do
    a, b = b, a % b
  end
  return a
end

local breakpoint = ms.tracepoint("line", function(ev)
  local shown = {}
  for name, value in pairs(ev:locals()) do shown[#shown + 1] = name .. " = " .. tostring(value) end
  table.sort(shown)
  print(("%s, line %d: %s"):format(ev.name, ev.line, table.concat(shown, ", ")))
end)

breakpoint:enable({ target = gcd, line = 10 })
print(gcd(12, 18))
breakpoint:disable()
