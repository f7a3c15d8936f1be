-- Argument: a program in programs/ that uses a library. Its first run includes the loading.
-- luacheck: globals pairs
local modes = require "oracle.modes"
local shell = require "support.shell"

-- The order of `pairs` differs in each process. This one's does not, nor do its own instructions.
function pairs(t)
  local labels, keys, position = {}, {}, 0
  for key in next, t do
    local label = type(key) .. tostring(key)
    labels[#labels + 1], keys[label] = label, key
  end
  table.sort(labels)
  return function()
    position = position + 1
    local key = keys[labels[position]]
    return key, rawget(t, key)
  end
end

return function(measure, name)
  local path = "oracle/programs/" .. name .. ".lua"
  local source = shell.read(path)
  for _, mode in ipairs({ "whole", "hooked" }) do
    measure(mode, function() return modes[mode](source, "@" .. path, 3) end)
  end
end
