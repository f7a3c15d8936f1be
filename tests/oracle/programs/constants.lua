-- Functions with more constants than an operand can name.
local function after_constants(count, code)
  local numbers = {}
  for i = 1, count do numbers[i] = i .. ".5" end
  local filler = ("local filler = ... and {} or { %s }\n"):format(table.concat(numbers, ","))
  return assert(load(filler .. code, ("@constants%d.lua"):format(count)))
end

local code = [[
  local t = { field = "value", method = function(_, x) return x end }
  t.other, t[1], late_global = "another", "third", 0.25
  return #filler, t.field, t:method(1e9), late_global * 0.75, t.other == "another", ("x"):rep(2)
]]
for count = 250, 257 do print(after_constants(count, code)()) end
print(after_constants(600, code)())

-- LOADKX starts at constant 131,072. The filler is skipped, so only the constants are many.
print(after_constants(131080, code)(true))
