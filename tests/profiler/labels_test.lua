local lu = require "luaunit"
local ms = require "moonscope"
local profiling = require "profiler.profiling"

local allocate = profiling.allocate

-- The labels at each call of `allocate`, which must be on lines of their own.
local function labels_in(f)
  return profiling.allocations(f):map(function(stack) return stack.labels end)
end

local tests = {}

function tests.test_arguments_and_results_pass_through()
  lu.assertEquals(table.pack(ms.label("k", "v", function(...) return ... end, 1, nil, 3, nil)),
    { 1, nil, 3, nil, n = 4 })
end

function tests.test_labels_nest_and_an_inner_one_hides_its_key()
  lu.assertEquals(labels_in(function()
    ms.label("route", "/a", function()
      ms.label("user", "ann", function()
        ms.label("route", "/b", allocate)
        allocate()
      end)
      allocate()
    end)
    allocate()
  end), { { route = "/b", user = "ann" }, { route = "/a", user = "ann" }, { route = "/a" }, {} })
end

function tests.test_an_error_ends_a_label()
  lu.assertEquals(labels_in(function()
    lu.assertEquals({ pcall(ms.label, "k", "v", error, 42) }, { false, 42 })
    allocate()
  end), { {} })
end

function tests.test_a_coroutine_keeps_the_labels_it_was_made_under()
  lu.assertEquals(labels_in(function()
    local co = ms.label("maker", "1", ms.label, "both", "maker", coroutine.wrap, function()
      allocate()
      coroutine.yield()
      allocate()
    end)
    co()
    ms.label("resumer", "2", ms.label, "both", "resumer", co)
  end), { { maker = "1", both = "maker" }, { maker = "1", both = "maker", resumer = "2" } })
end

function tests.test_a_label_stays_with_a_coroutine_that_yields()
  lu.assertEquals(labels_in(function()
    local co = coroutine.wrap(function()
      ms.label("k", "v", function() coroutine.yield() allocate() end)
      allocate()
    end)
    co()
    allocate()
    co()
  end), { {}, { k = "v" }, {} })
end

function tests.test_a_coroutine_may_be_closed_or_dropped_inside_a_label()
  lu.assertEquals(labels_in(function()
    local closed = coroutine.create(ms.label)
    coroutine.resume(closed, "k", "closed", coroutine.yield)
    coroutine.close(closed)
    coroutine.wrap(ms.label)("k", "dropped", coroutine.yield)
    collectgarbage()
    allocate()
  end), { {} })
end

function tests.test_a_label_from_before_the_start_counts()
  lu.assertEquals(ms.label("k", "v", labels_in, allocate), { { k = "v" } })
end

function tests.test_any_text_will_do()
  local text = "caf\xe9 \"a;b\"\n"
  lu.assertEquals(labels_in(function() ms.label(text, "", allocate) end), { { [text] = "" } })
end

function tests.test_time_is_labelled_too()
  local profile = profiling.of({}, ms.label, "k", "v", profiling.spin, 0.1)
  local samples = 0
  for _, stack in ipairs(profile.stacks) do
    if profiling.names(stack):contains("profiling.spin") then
      lu.assertEquals(stack.labels, { k = "v" })
      samples = samples + stack.samples
    end
  end
  lu.assertTrue(samples > 0)
end

function tests.test_there_may_be_32_keys()
  local function nest(count, key)
    if count > 0 then ms.label(key or "key" .. count, "v", nest, count - 1, key) end
  end
  nest(32)
  nest(100, "same")
  lu.assertErrorMsgContains("too many labels (the limit is 32)", nest, 33)
end

function tests.test_bad_arguments()
  lu.assertErrorMsgContains("bad argument #1", ms.label, nil, "v", print)
  lu.assertErrorMsgContains("bad argument #2", ms.label, "k", {}, print)
  lu.assertErrorMsgContains("bad argument #2", ms.label, "k", "a\0b", print)
  lu.assertErrorMsgContains("bad argument #3", ms.label, "k", "v")
end

profiling.run_tests("labels", tests)
