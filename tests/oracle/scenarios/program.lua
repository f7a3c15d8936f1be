-- Arguments: a mode of modes.lua, a name in programs/, and how many seeds to run it with.
local modes = require "oracle.modes"
local shell = require "support.shell"

return function(measure, mode, name, seeds)
  local path = "oracle/programs/" .. name .. ".lua"
  local source = shell.read(path)
  for seed = 1, tonumber(seeds or 1) do
    measure("seed " .. seed, function() return modes[mode](source, "@" .. path, seed) end)
  end
end
