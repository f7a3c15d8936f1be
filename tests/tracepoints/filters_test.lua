-- Options, and places silenced by ms.DISABLE.
local luaunit = require "luaunit"
local ms = require "moonscope"
local random_program = require "tracepoints.random_program"
local shell = require "support.shell"
local tracing = require "tracepoints.tracing"

local equal = luaunit.assertEquals
local tests = {}

local SOURCE = [[
local function callee() return 1 end
local function outer()
  local function nested() return 2 end
  nested()
  math.abs(callee())
end
return outer, callee]]
local outer, callee = tracing.chunk(SOURCE)()

local function filtered(events, fields, options, ...)
  local tp, take = tracing.logger(events, fields)
  tp:with(options, ...)
  return table.concat(take(), ", ")
end

function tests.test_target_covers_nested_functions_but_not_callees()
  equal(filtered("", "event line", { target = outer }, outer),
    "call 2, line 3, line 4, call 3, line 3, return 3, line 5, line 6, return 6")
end

function tests.test_target_leaves_out_another_load_of_the_same_text()
  equal(filtered("line", "line", { target = outer }, (tracing.chunk(SOURCE)())), "")
end

function tests.test_line_in_a_target_or_a_source()
  equal(filtered("line call", "event line", { target = outer, line = 3 }, outer), "line 3, line 3")
  equal(filtered("instruction", "opcode", { source = "subject.lua", line = 1 }, outer),
    "LOADI, RETURN1")
end

function tests.test_source_globs()
  local function run()
    for _, name in ipairs({ "@src/a.lua", "@./src/deep/b.lua", "@src/c.txt", "@lib/src/d.lua" }) do
      load("return", name)()
    end
  end
  equal(filtered("load line", "event source", { source = "src/*.lua" }, run),
    "load @src/a.lua, line @src/a.lua, load @./src/deep/b.lua, line @./src/deep/b.lua")
end

function tests.test_source_matches_the_path_that_a_file_was_loaded_by()
  local folder <close> = shell.scratch()
  local path = shell.write(folder / "file.lua", "return")
  equal(filtered("line", "line", { source = path }, dofile, path), "1")
end

function tests.test_thread()
  local thread = coroutine.create(callee)
  equal(filtered("", "event", { thread = thread }, function()
    coroutine.wrap(callee)()
    coroutine.resume(thread)
    callee()
  end), "coroutine_begin, call, line, return, coroutine_end")
end

function tests.test_a_block_has_its_own_options_alone()
  local tp, take = tracing.logger("call", "line")
  tp:enable({ target = callee })
  tp:with({ target = outer }, outer)
  tp:with(outer)
  outer()
  tp:disable()
  equal(table.concat(take(), " "), "2 3 2 3 1 1")
end

function tests.test_a_filter_outlives_its_target_and_thread()
  local tp, take = tracing.logger("line call", "line")
  tp:enable({ target = tracing.chunk("return"), thread = coroutine.create(print) })
  for _ = 1, 20 do
    collectgarbage()
    coroutine.wrap(tracing.chunk("return"))()
  end
  luaunit.assertTrue(tp:disable())
  equal(take(), {})
end

function tests.test_a_line_filter_keeps_exactly_that_lines_events()
  for seed = 1, 5 do
    local program, hits = random_program(seed), {}
    local tp = ms.tracepoint("line", function(ev) hits[ev.line] = (hits[ev.line] or 0) + 1 end)
    tp:with({ target = program }, program)
    local all = hits
    for line, count in pairs(all) do
      hits = {}
      tp:with({ target = program, line = line }, program)
      equal(hits, { [line] = count }, seed)
    end
  end
end

function tests.test_disable_silences_each_place_until_rearmed()
  local tp, take = tracing.logger("line", "line", ms.DISABLE)
  for _ = 1, 2 do
    tp:with(outer)
    equal(take(), { "3", "4", "3", "5", "1", "6" }) -- Two functions have code on line 3.
    tp:with(outer)
    tp:with((tracing.chunk(SOURCE)()))
    equal(take(), {})
    luaunit.assertFalse(tp:enabled())
    tp:rearm()
  end
end

function tests.test_disable_silences_instructions_and_each_direction_of_a_branch()
  local subject = tracing.chunk("for i = 1, 4 do if i > 2 then i = 0 end end")
  local tp, take = tracing.logger("branch", "taken", ms.DISABLE)
  tp:with(subject)
  equal(take(), { "true", "false" })
  tp, take = tracing.logger("instruction", "opcode", ms.DISABLE)
  tp:with(subject)
  equal(table.concat(take(), " "), "VARARGPREP LOADI LOADI LOADI FORPREP GTI FORLOOP LOADI RETURN")
end

function tests.test_a_call_that_was_seen_still_returns_once_silenced()
  local tp, take = tracing.logger("call return", "event", ms.DISABLE)
  tp:with(callee)
  tp:with(callee)
  equal(take(), { "call", "return" })
end

function tests.test_disable_is_per_tracepoint_and_only_that_value()
  local silent, take_silent = tracing.logger("line", "line", ms.DISABLE)
  local loud, take_loud = tracing.logger("line", "line", true)
  for _ = 1, 2 do silent:with(loud.with, loud, callee) end
  equal({ take_silent(), take_loud() }, { { "1" }, { "1", "1" } })
end

function tests.test_rearming_takes_effect_in_a_running_loop()
  local tp, take = tracing.logger("line", "line", ms.DISABLE)
  tp:with(tracing.chunk("for i = 1, 4 do\nif i == 3 then (...):rearm() end end"), tp)
  equal(take(), { "1", "2", "1", "2" })
end

function tests.test_each_body_and_each_yield_of_a_coroutine_is_a_place()
  local tp, take = tracing.logger("coroutine_begin yield resume coroutine_end", "event line",
    ms.DISABLE)
  local run = tracing.chunk([[
    local function first() coroutine.yield() end
    local function second()
      coroutine.yield()
    end
    for _, body in ipairs({ first, first, first, second, second }) do
      local step = coroutine.wrap(body)
      step() step()
    end]])
  local once = { "coroutine_begin 1", "yield 1", "resume 1", "coroutine_end",
    "coroutine_begin 2", "yield 3", "resume 3" }
  tp:enable()
  run()
  local before = take()
  tp:rearm()
  run()
  tp:disable()
  equal({ before, take() }, { once, once })
end

tracing.run("filters", tests)
