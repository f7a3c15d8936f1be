-- What the tracepoint tests share.
local luaunit = require "luaunit"
local ms = require "moonscope"
local shell = require "support.shell"

local tracing = {}

tracing.EVENTS = { "line", "call", "return", "c_call", "c_return", "error", "catch",
  "coroutine_begin", "coroutine_end", "resume", "yield", "load", "instruction", "branch" }

function tracing.nothing() end

function tracing.chunk(text, name)
  return assert(load(text, name or "@subject.lua"))
end

-- A tracepoint for the events named in `events`, a string of words.
function tracing.new(events, callback)
  local arguments = {}
  for event in events:gmatch("%S+") do arguments[#arguments + 1] = event end
  arguments[#arguments + 1] = callback
  return ms.tracepoint(table.unpack(arguments))
end

function tracing.everything(callback)
  return tracing.new(table.concat(tracing.EVENTS, " "), callback)
end

-- A tracepoint, and a function that takes what it has logged. Each event is logged as those of
-- `fields` that are not nil. A method stands for its results. The callback returns `verdict`.
function tracing.logger(events, fields, verdict)
  local log = {}
  local tp = tracing.new(events, function(ev)
    local words = {}
    for field in fields:gmatch("%S+") do
      local values = type(ev[field]) == "function" and table.pack(ev[field](ev))
        or { ev[field], n = ev[field] == nil and 0 or 1 }
      for index = 1, values.n do words[#words + 1] = tostring(values[index]) end
    end
    log[#log + 1] = table.concat(words, " ")
    return verdict
  end)
  return tp, function()
    local taken = log
    log = {}
    return taken
  end
end

-- The log of one run of the chunk `text`.
function tracing.log(events, fields, text, ...)
  local tp, take = tracing.logger(events, fields)
  tp:with(tracing.chunk(text), ...)
  return take()
end

-- Runs `text` in a process of its own, with `ms` loaded and warnings on.
function tracing.script(text)
  return shell.run({ shell.moonscope_lua, "-W", "-e", 'ms = require "moonscope" ' .. text })
end

function tracing.assert_prints(text, stdout)
  luaunit.assertEquals(tracing.script(text), { stdout = stdout, stderr = "", status = 0 })
end

function tracing.run(name, tests)
  function tests.tearDown() luaunit.assertFalse(ms.instrumented(), "a tracepoint was left on") end
  os.exit(luaunit.LuaUnit.new():runSuiteByInstances({ { name, tests } }), true)
end

return tracing
