-- `through_lua.lua INSTRUMENT PROGRAM` runs a program under the module, and takes the snapshot.
local ms = require "moonscope"

local chosen, program = ...

---@type table<string, { start: function, snapshot: function }>
local instruments = {
  count = {
    start = function()
      for kind in ("INSN OPERAND REGISTER"):gmatch("%u+") do
        ms["USAGE_ANALYSIS_" .. kind .. "_START"]()
      end
    end,
    snapshot = ms.usage,
  },
  cover = ms.coverage,
  profile = ms.profiler,
  trace = {
    start = function() ms.timeline.start({ calls = true }) end,
    snapshot = ms.timeline.snapshot,
  },
  tracepoint = {
    start = function() ms.tracepoint(function() end):enable() end,
    snapshot = function() end,
  },
}
if chosen ~= "all" then instruments = { (assert(instruments[chosen], chosen)) } end

for _, instrument in pairs(instruments) do instrument.start() end
dofile(program)
for _, instrument in pairs(instruments) do instrument.snapshot() end
