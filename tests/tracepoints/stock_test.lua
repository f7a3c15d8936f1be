-- Whole event sequences, against the hooks of an unmodified Lua of the same release.
local luaunit = require "luaunit"
local shell = require "support.shell"
local tracing = require "tracepoints.tracing"

local PROGRAMS = { random = "1-30" }
for name in ("dkjson penlight control errors operators yields"):gmatch("%a+") do
  PROGRAMS[name] = "oracle/programs/" .. name .. ".lua"
end

local function sequence(interpreter, ...)
  local run = shell.run({ interpreter, "tracepoints/sequence.lua", ... })
  luaunit.assertEquals({ run.status, run.stderr }, { 0, "" })
  return run.stdout
end

local function assert_same_lines(actual, expected, observers)
  local next_actual, number = actual:gmatch("[^\n]*"), 0
  for line in expected:gmatch("[^\n]*") do
    number = number + 1
    local seen = next_actual()
    if seen ~= line then luaunit.assertEquals(seen, line, observers .. ", event " .. number) end
  end
  luaunit.assertNil(next_actual())
  luaunit.assertTrue(number > 20)
end

local OBSERVERS = {
  line = { "tracepoint", "tracepoint+hook" },
  call = { "tracepoint" },
  instruction = { "tracepoint" },
  every7 = { "hook+tracepoint" },
}

local tests = {}
for event, all_observers in pairs(OBSERVERS) do
  for name, program in pairs(PROGRAMS) do
    tests[("test_%s_in_%s"):format(event, name)] = function()
      local expected = sequence(shell.oracle_lua, "hook", event, program)
      for _, observers in ipairs(all_observers) do
        local actual = sequence(shell.moonscope_lua, observers, event, program)
        assert_same_lines(actual, expected, observers)
      end
    end
  end
end

tracing.run("stock", tests)
