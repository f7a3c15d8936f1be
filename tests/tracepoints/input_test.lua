-- Bad input is named, with the valid choices, and changes nothing.
local luaunit = require "luaunit"
local ms = require "moonscope"
local tracing = require "tracepoints.tracing"

local nothing = tracing.nothing
local target = tracing.chunk("return function()\n\nreturn\nend")()
local tests = {}

local function assert_refused(words, f, ...)
  local ok, message = pcall(f, ...)
  if ok and type((...)) == "userdata" then (...):disable() end -- Spare the tests that follow.
  luaunit.assertFalse(ok, "accepted")
  luaunit.assertNotStrContains(message, "\n")
  for _, word in ipairs(words) do luaunit.assertStrContains(message, word) end
end

function tests.test_an_unknown_event()
  for _, name in ipairs({ "lines", "gc_begin", "LINE" }) do
    assert_refused({ name, table.unpack(tracing.EVENTS) }, ms.tracepoint, "call", name, nothing)
  end
  assert_refused({ "table" }, ms.tracepoint, { "line" }, nothing)
  assert_refused({ "event" }, ms.tracepoint, "line\0more", nothing)
end

function tests.test_a_missing_callback()
  assert_refused({ "callback" }, ms.tracepoint)
  assert_refused({ "callback" }, ms.tracepoint, "line")
  assert_refused({ "callback" }, ms.tracepoint, "line", nil)
end

for name, case in pairs({
  an_unknown_option = { { targte = target }, "targte", "target", "line", "thread", "source" },
  an_option_without_a_name = { { target }, "target", "line", "thread", "source" },
  a_c_function_as_target = { { target = print }, "target", "C function" },
  a_target_that_is_no_function = { { target = "main" }, "target", "string" },
  a_line_with_no_code = { { target = target, line = 2 }, "line 2" },
  a_line_outside_the_target = { { target = target, line = 99 }, "line 99" },
  a_line_alone = { { line = 3 }, "line", "target", "source" },
  line_zero = { { target = target, line = 0 }, "line" },
  a_negative_line = { { source = "*", line = -1 }, "line" },
  a_fractional_line = { { target = target, line = 3.5 }, "line" },
  a_huge_line = { { target = target, line = (1 << 32) + 3 }, "line" },
  a_thread_that_is_none = { { thread = nothing }, "thread", "function" },
  a_source_that_is_no_string = { { source = true }, "source", "boolean" },
  a_source_with_a_nul = { { source = "*\0.lua" }, "source" },
}) do
  tests["test_" .. name] = function()
    local tp, take = tracing.logger("line", "line")
    local options, words = case[1], { table.unpack(case, 2) }
    local function refuse()
      assert_refused(words, tp.enable, tp, options)
      assert_refused(words, tp.with, tp, options, nothing)
      target()
    end
    refuse()
    luaunit.assertFalse(ms.instrumented())
    tp:with({ target = target }, refuse)
    luaunit.assertEquals(take(), { "3" })
  end
end

function tests.test_a_target_that_cannot_fire_the_events()
  local tp = ms.tracepoint("c_call", "load", nothing)
  assert_refused({ "target", "line", "call", "return" }, tp.enable, tp, { target = target })
  tp = ms.tracepoint("call", nothing)
  assert_refused({ "line", "instruction", "branch" }, tp.enable, tp, { target = target, line = 3 })
end

function tests.test_a_source_that_cannot_fire_the_events()
  local tp = ms.tracepoint("c_call", nothing)
  assert_refused({ "source" }, tp.enable, tp, { source = "app.lua" })
end

function tests.test_bad_arguments()
  local tp = ms.tracepoint(nothing)
  assert_refused({ "table", "string" }, tp.enable, tp, "line")
  assert_refused({ "function" }, tp.with, tp)
  assert_refused({ "function" }, tp.with, tp, {})
  assert_refused({ "function", "number" }, tp.without, tp, 1)
  assert_refused({ "function" }, ms.compare, tp)
  assert_refused({ "tracepoint" }, ms.compare, nothing)
  for _, method in ipairs({ "enable", "disable", "enabled", "with", "without", "rearm" }) do
    assert_refused({ "tracepoint" }, tp[method], io.stdout, nothing)
  end
end

tracing.run("input", tests)
