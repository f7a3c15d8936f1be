-- The prelude for one mode of the profiler, which is on throughout at a high rate.
local ms = require "moonscope"
local assert = assert

return function(options)
  ms.profiler.start(options)
  return function()
    ms.profiler.stop()
    local profile = ms.profiler.snapshot()
    assert(profile.samples > 20 and #profile.functions > 10, "the suite was not profiled")
    return "passed, with " .. profile.samples .. " samples"
  end
end
