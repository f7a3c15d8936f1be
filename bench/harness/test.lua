-- The benchmarks' arithmetic, running order and refusals. Nothing here depends on speed.
package.path = "../bench/?.lua;" .. package.path
local lu = require "luaunit"
local shell = require "support.shell"
local Runner = require "harness.runner"
local statistics = require "harness.statistics"

local runner = Runner.new({
  build = "100% built", stopwatch = os.getenv("STOPWATCH"), rounds = 3, progress = function() end,
})

local function variant(name, code)
  return { name = name, command = { "sh", "-c", code }, env = { PLACE = "$BUILD/bin" } }
end

local tests = {}

function tests.test_statistics()
  lu.assertEquals(statistics.median({ 9, 1, 2 }), 2)
  lu.assertEquals(statistics.median({ 9, 1, 2, 4 }), 3)
  lu.assertEquals(statistics.median_ratio({ 2, 30, 4 }, { 1, 10, 8 }), 2)
  lu.assertEquals(statistics.median_difference({ 2, 30, 4 }, { 1, 10, 8 }), 1)
  lu.assertAlmostEquals(statistics.geometric_mean({ 1, 2, 32 }), 4, 1e-12)
end

function tests.test_output_is_kept_apart_from_the_figures()
  local output, figures = runner:run(variant("a", 'printf "%s\n1 2 3" "$PLACE"'), "script")
  lu.assertNotNil(figures.wall and figures.cpu and figures.peak_kib)
  lu.assertEquals(output, "100% built/bin\n1 2 3")
end

function tests.test_the_order_rotates()
  local scratch <close> = shell.scratch()
  local variants = {}
  for name in ("abc"):gmatch(".") do
    variants[#variants + 1] = variant(name, ('printf %s >>"$0"'):format(name))
  end
  lu.assertEquals(#runner:interleave(variants, scratch / "order").b.wall, 3)
  lu.assertEquals(shell.read(scratch / "order"), "abcbcacab")
end

function tests.test_the_shared_clock_runs_a_round_at_once_on_one_core()
  local scratch <close> = shell.scratch()
  shell.run({ "mkfifo", scratch / "pipe" })
  -- Each waits for the other to open the pipe.
  local seconds = runner:time({
    variant("writer", 'nproc; timeout 20 sh -c \'nproc >"$0"\' "$0"'),
    variant("reader", '[ "$(timeout 20 cat "$0")" = 1 ] && echo 1'),
  }, scratch / "pipe", "shared")
  lu.assertEquals({ #seconds.writer, #seconds.reader }, { 3, 3 })
end

function tests.test_a_different_output_or_a_failure_is_an_error()
  local good = variant("good", "printf 1")
  lu.assertErrorMsgEquals('script printed "2" as bad, but "1" as good',
    runner.interleave, runner, { good, variant("bad", "printf 2") }, "script")
  lu.assertErrorMsgEquals("script ended with status 3 as bad",
    runner.interleave, runner, { good, variant("bad", "printf 1; exit 3") }, "script")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "harness", tests } }))
