-- Prints each call with its arguments, and each return with its results.
--   moonscope-lua examples/call_tracer.lua
local ms = require "moonscope"

---@param ... any
---@return string
local function list(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = tostring(words[index]) end
  return table.concat(words, ", ")
end

local depth = 0
local tracer = ms.tracepoint("call", "return", function(ev)
  if ev.event == "call" then
    print(("%s%s(%s)"):format(("  "):rep(depth), ev.name, list(ev:arguments())))
    depth = depth + 1
  else
    depth = depth - 1
    local outcome = ev.reason == "return" and list(ev:results()) or "(" .. ev.reason .. ")"
    print(("%s=> %s"):format(("  "):rep(depth), outcome))
  end
end)

---@param n integer
---@return integer
local function factorial(n)
  return n <= 1 and 1 or n * factorial(n - 1)
end

tracer:with(factorial, 3)
