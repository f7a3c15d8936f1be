-- The ways to measure a program. Each is function(source, chunk_name, seed), and returns what the
-- program printed and returned, and perhaps a snapshot from the middle of the run.
local ms = require "moonscope"
local grammar = require "oracle.random_grammar"
local random_numbers = require "oracle.random_numbers"
local switches = require "oracle.switches"

local modes = {}

local PRELUDE_LINES = select(2, grammar.prelude:gsub("\n", ""))

local function nothing() end

local function new_environment(fields)
  return setmetatable(fields, { __index = _G })
end

local function run(source, name, environment)
  local output = {}
  function environment.print(...)
    for i = 1, select("#", ...) do output[#output + 1] = tostring((select(i, ...))) end
  end
  environment.print(assert(load(source, name, "t", environment))())
  return table.concat(output, " ")
end

-- Returns a function that picks the next action, and one that gives the snapshot it once took.
local function new_switcher(seed)
  local random, snapshot = random_numbers(seed), nil
  local picks_until_snapshot = random(100)
  return function()
    picks_until_snapshot = picks_until_snapshot - 1
    if picks_until_snapshot == 0 then snapshot = ms.usage() end
    return switches.actions[random(#switches.actions)]
  end, function() return snapshot end
end

-- Runs the program with a count hook on its main thread and on each coroutine that it makes.
local function run_hooked(source, name, hook, period)
  local function hooked(make)
    return function(body)
      return make(function(...)
        debug.sethook(hook, "", period)
        return body(...)
      end)
    end
  end
  local library = setmetatable({ create = hooked(coroutine.create), wrap = hooked(coroutine.wrap) },
    { __index = coroutine })
  local environment = new_environment({ tick = nothing, coroutine = library })
  debug.sethook(hook, "", period)
  local finished, result = pcall(run, source, name, environment)
  debug.sethook()
  assert(finished, result)
  return result
end

function modes.whole(source, name)
  switches.start()
  return run(source, name, new_environment({ tick = nothing }))
end

-- Each read of the global `tick` gives another action, so the program's own frames call them.
function modes.ticked(source, name, seed)
  local next_action, snapshot = new_switcher(seed)
  local environment = setmetatable({}, {
    __index = function(_, key) return key == "tick" and next_action() or _G[key] end,
  })
  return run(source, name, environment), snapshot()
end

function modes.hooked(source, name, seed)
  local next_action, snapshot = new_switcher(seed)
  local period = ({ 1, 7, 19, 43, 101 })[seed % 5 + 1]
  return run_hooked(source, name, function() next_action()() end, period), snapshot()
end

-- For random programs: a count hook raises errors between any two instructions of the generated
-- functions, which all run protected.
function modes.interrupted(source, name, seed)
  local random = random_numbers(seed)
  switches.start()
  return run_hooked(source, name, function()
    local running = debug.getinfo(2, "S")
    if random(4) == 1 and running.source == name and running.linedefined > PRELUDE_LINES then
      error("interrupted", 0)
    end
  end, 53)
end

return modes
