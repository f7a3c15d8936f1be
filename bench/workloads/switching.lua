-- Prints a name and nanoseconds for each way to count a small block. The block's time is included.
local ms = require "moonscope"

local OTHER_FUNCTIONS, SECONDS_EACH = 100000, 0.1

local function start_all()
  ms.USAGE_ANALYSIS_INSN_START()
  ms.USAGE_ANALYSIS_OPERAND_START()
  ms.USAGE_ANALYSIS_REGISTER_START()
end

local function stop_all()
  ms.USAGE_ANALYSIS_REGISTER_STOP()
  ms.USAGE_ANALYSIS_OPERAND_STOP()
  ms.USAGE_ANALYSIS_INSN_STOP()
end

local function load_other_functions()
  local lines = {}
  for n = 1, OTHER_FUNCTIONS do lines[n] = ("function(x) return x + %d end,\n"):format(n) end
  return assert(load("return {\n" .. table.concat(lines) .. "}"))()
end

local function block()
  local sum = 0
  for i = 1, 10 do sum = sum + i end
  return sum
end

local function report(name, action)
  local repeats, elapsed = 1, 0
  while elapsed < SECONDS_EACH do
    repeats = repeats * 2
    local started = os.clock()
    for _ = 1, repeats do action() end
    elapsed = os.clock() - started
  end
  print(name, elapsed / repeats * 1e9)
end

local others = load_other_functions()
start_all()
for _, other in ipairs(others) do other(1) end
stop_all()
assert(ms.usage().instructions > 2 * OTHER_FUNCTIONS, "the other functions were not counted")
collectgarbage()

report("the block alone", function() block() end)
report("INSN START and STOP", function()
  ms.USAGE_ANALYSIS_INSN_START()
  block()
  ms.USAGE_ANALYSIS_INSN_STOP()
end)
report("all three switches", function()
  start_all()
  block()
  stop_all()
end)
report("ms.count", function() ms.count(block) end)
