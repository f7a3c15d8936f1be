-- `random_program(seed[, globals])` is one of the oracle's random programs, loaded.
-- None divides by zero: Lua 5.4.4 raises that error with a stale stack top, so that its message
-- may overwrite a live variable, traced or not.
local failures = require "oracle.random_grammar".failure.leaves
local source_of = require "oracle.random_program"

for index = #failures, 1, -1 do
  if failures[index]:find("[&%%] 0") then table.remove(failures, index) end
end

local function nothing() end

return function(seed, globals)
  local environment = setmetatable({ tick = nothing }, { __index = _G })
  for name, value in pairs(globals or {}) do environment[name] = value end
  return assert(load(source_of(seed), "@random.lua", "t", environment))
end
