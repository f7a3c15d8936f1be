-- Usage: LUA oracle/count_chunks.lua hook|module FILE...
-- Runs precompiled random programs, and prints the calls and instructions of the functions that
-- start on each line, as seen by Lua's own hooks or by the module.
local calls, instructions

local function add(line, new_calls, new_instructions)
  calls[line] = (calls[line] or 0) + new_calls
  instructions[line] = (instructions[line] or 0) + new_instructions
end

local function hook(event)
  local info = debug.getinfo(2, "Su")
  if info.source ~= "@random.lua" then return end
  if event == "count" then
    add(info.linedefined, 0, 1)
  else
    add(info.linedefined, 1, info.isvararg and 1 or 0) -- a count hook misses VARARGPREP
  end
end

local function hooked(make)
  return function(body)
    return make(function(...)
      debug.sethook(hook, "c", 1)
      return body(...)
    end)
  end
end

local counters = {}

function counters.hook(path, environment)
  environment.coroutine = setmetatable(
    { create = hooked(coroutine.create), wrap = hooked(coroutine.wrap) }, { __index = coroutine })
  local program = assert(loadfile(path, "b", environment))
  debug.sethook(hook, "c", 1)
  program()
  debug.sethook()
end

function counters.module(path, environment)
  local ms = require "moonscope"
  local program = assert(loadfile(path, "b", environment))
  ms.USAGE_ANALYSIS_INSN_CLEAR()
  ms.USAGE_ANALYSIS_INSN_START()
  program()
  ms.USAGE_ANALYSIS_INSN_STOP()
  for _, f in ipairs(ms.usage().functions) do
    if f.source == "random.lua" then add(f.line, f.calls, f.instructions) end
  end
end

for i = 2, #arg do
  calls, instructions = {}, {}
  counters[arg[1]](arg[i], setmetatable({ tick = function() end }, { __index = _G }))
  for line in pairs(calls) do print(arg[i], line, calls[line], instructions[line]) end
end
