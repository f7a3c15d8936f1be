-- The three switches, together and at random. Works on both interpreters.
local ms = require "moonscope"

local switches = {}

local KINDS = { "INSN", "OPERAND", "REGISTER" }

function switches.action(kind, verb)
  return ms[("USAGE_ANALYSIS_%s_%s"):format(kind, verb)]
end

local function for_all_kinds(verb)
  local insn, operand, register = switches.action("INSN", verb), switches.action("OPERAND", verb),
    switches.action("REGISTER", verb)
  return function() insn() operand() register() end
end

switches.start = for_all_kinds("START")
switches.stop = for_all_kinds("STOP")
switches.clear = for_all_kinds("CLEAR")

-- Functions to pick from at random. CLEAR is rare, because it wipes the evidence. Switching all
-- three at once is common, because only then does the engine change loops often.
switches.actions = {}
local function add(action, weight)
  for _ = 1, weight do table.insert(switches.actions, action) end
end
add(switches.start, 24)
add(switches.stop, 48)
for _, kind in ipairs(KINDS) do
  add(switches.action(kind, "START"), 16)
  add(switches.action(kind, "STOP"), 12)
  add(switches.action(kind, "RUNNING"), 12)
  add(switches.action(kind, "CLEAR"), 1)
end

return switches
