-- The module is loaded, and nothing is on.
local ms = require "moonscope"
local assert = assert

return function()
  assert((ms.usage().instructions or 0) == 0, "instructions were counted while idle")
end
