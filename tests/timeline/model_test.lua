-- Random programs of spans, errors, coroutines and stops, against a model that keeps a stack of
-- open spans for each coroutine.
local lu = require "luaunit"
local ms = require "moonscope"
local random_numbers = require "oracle.random_numbers"
local traces = require "timeline.traces"

local SEEDS, STEPS, MAX_DEPTH = 300, 300, 12
local FAILURE = {}

local Model = {}
Model.__index = Model

function Model:stack(thread)
  thread = thread or coroutine.running()
  self.stacks[thread] = self.stacks[thread] or {}
  return self.stacks[thread]
end

function Model:open()
  local stack = self:stack()
  local node = { name = "s" .. self.steps, is_live = self.is_running, stack = stack, tags = {} }
  local outer = stack[#stack]
  node.parent = outer and outer.is_live and outer.name or nil
  stack[#stack + 1] = node
  if node.is_live then self.recorded[#self.recorded + 1] = node end
  return node
end

function Model:unwind(size, thread)
  local stack = self:stack(thread)
  while #stack > size do table.remove(stack).is_live = false end
end

function Model:stop()
  self.is_running = false
  for _, node in ipairs(self.recorded) do
    if node.is_live then node.is_live, node.unfinished = false, true end
  end
end

local actions

local function act(model, depth)
  for _ = 1, depth < MAX_DEPTH and model.random(4) or 0 do
    if model.steps == STEPS then return end
    model.steps = model.steps + 1
    actions[model.random(#actions)](model, depth + 1)
  end
end

local function open_span(model, depth)
  local size, node = #model:stack(), model:open()
  local span <close> = ms.span(node.name)
  node.handle = span
  act(model, depth)
  model:unwind(size)
end

local function tag_an_open_span(model)
  local stack = model:stack()
  local node = stack[model.random(#stack + 1)]
  if not node then return end
  node.handle:tag("step", model.steps)
  if node.is_live then node.tags.step = model.steps end
end

local function protect(model, depth)
  local size = #model:stack()
  local ok, failure = pcall(act, model, depth)
  assert(ok or failure == FAILURE, failure)
  model:unwind(size)
end

local function fail(model)
  if model.random(2) == 1 then error(FAILURE) end
end

local function yield()
  if coroutine.isyieldable() then coroutine.yield() end
end

local function resume(model, co, ...)
  local ok, failure = coroutine.resume(co, ...)
  assert(ok or failure == FAILURE, failure)
  if coroutine.status(co) == "dead" then return model:unwind(0, co) end
  table.insert(model.suspended, co)
end

local function spawn(model, depth) resume(model, coroutine.create(open_span), model, depth) end

local function resume_or_close(model)
  if #model.suspended == 0 then return end
  local co = table.remove(model.suspended, model.random(#model.suspended))
  if model.random(3) > 1 then return resume(model, co) end
  coroutine.close(co)
  model:unwind(0, co)
end

local function switch(model)
  if not model.is_running then
    ms.timeline.start({ calls = model.random(2) == 1, keep = model.keep })
    model.is_running = true
  elseif model.random(4) == 1 then
    ms.timeline.stop()
    model:stop()
  end
end

actions = {
  open_span, open_span, open_span, tag_an_open_span, tag_an_open_span, act, protect, fail, yield,
  yield, spawn, resume_or_close, switch,
}

local function check(model, spans)
  lu.assertEquals(#spans, #model.recorded)
  local found, tracks, stacks, last_start = traces.by_name(spans), {}, {}, 0
  for _, node in ipairs(model.recorded) do
    local span = found[node.name]
    lu.assertEquals({ span.parent and span.parent.name, span.unfinished, span.tags },
      { node.parent, node.unfinished or false, node.tags }, node.name)
    tracks[node.stack] = tracks[node.stack] or span.track
    stacks[span.track] = stacks[span.track] or node.stack
    lu.assertTrue(tracks[node.stack] == span.track and stacks[span.track] == node.stack)
    lu.assertTrue(span.start > last_start)
    last_start = span.start
  end
end

local tests = {}

for seed = 1, SEEDS do
  tests[("test_seed_%03d"):format(seed)] = function()
    local model = setmetatable({
      random = random_numbers(seed), steps = 0, stacks = {}, recorded = {}, suspended = {},
      is_running = true,
      keep = seed % 3 == 0 and "1ns" or "all", -- Every span passes, but has to wait to be judged.
    }, Model)
    traces.start({ calls = seed % 2 == 0, keep = model.keep })
    while model.steps < STEPS do protect(model, 0) end
    local trace = traces.finish()
    model:stop()
    lu.assertEquals(trace.dropped, 0)
    check(model, traces.pick(trace))
  end
end

traces.run("model", tests)
