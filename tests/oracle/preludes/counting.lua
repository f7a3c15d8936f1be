-- All three switches are on throughout.
local ms = require "moonscope"
local assert = assert

require "oracle.switches".start()

return function()
  local instructions = ms.usage().instructions
  assert(instructions > 1000000, "the suite was not counted")
  return "passed, with " .. instructions .. " instructions"
end
