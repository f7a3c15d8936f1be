-- Arguments: a mode of modes.lua, and the first and last seed.
local modes = require "oracle.modes"
local random_program = require "oracle.random_program"

return function(measure, mode, first, last)
  for seed = tonumber(first), tonumber(last) do
    local source = random_program(seed)
    measure("seed " .. seed, function() return modes[mode](source, "@random.lua", seed) end)
  end
end
