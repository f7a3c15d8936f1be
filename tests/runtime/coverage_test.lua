-- ms.coverage. Line hits are checked against the stock hook in the commands' tests.
local lu = require "luaunit"
local ms = require "moonscope"
local coverage = ms.coverage

local MODULE = [[
local M = {}
function M.used(n)
  return n > 0
end
function M.unused()
  return 1
end
return M]]

local function snapshot_of(name)
  for _, source in ipairs(coverage.snapshot()) do
    if source.source == name then return source end
  end
end

local tests = {}

function tests.tearDown()
  coverage.stop()
  coverage.clear()
end

function tests.test_functions_that_never_ran_are_reported_after_they_are_collected()
  coverage.start()
  load(MODULE, "=later")().used(1)
  coverage.stop()
  collectgarbage()
  lu.assertEquals(snapshot_of("later"), {
    source = "later",
    lines = { 1, 1, 1, 1, 1, 0, 1, 1 },
    branches = { { line = 3, when_true = 1, when_false = 0 } },
    functions = {
      { name = "M.used", line = 2, calls = 1 },
      { name = "M.unused", line = 5, calls = 0 },
    },
  })
end

function tests.test_code_that_was_loaded_earlier_is_reported_without_its_main_chunk()
  coverage.start()
  coverage.stop()
  local module = load(MODULE, "=earlier")()
  coverage.start()
  module.used(0)
  lu.assertEquals(snapshot_of("earlier").lines, { [3] = 1, [6] = 0 })
  coverage.clear()
  lu.assertTrue(coverage.running())
  lu.assertEquals(snapshot_of("earlier").lines, { [3] = 0, [6] = 0 })
end

function tests.test_it_is_apart_from_the_counters()
  coverage.start()
  lu.assertFalse(ms.USAGE_ANALYSIS_INSN_RUNNING())
  lu.assertEquals(ms.usage().instructions, 0)
  coverage.stop()
  lu.assertFalse(coverage.running())
  lu.assertFalse(ms.instrumented())
end

function tests.test_an_option_is_refused()
  lu.assertErrorMsgContains("unknown option 'lines'", coverage.start, { lines = true })
  lu.assertFalse(coverage.running())
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "coverage", tests } }), true)
