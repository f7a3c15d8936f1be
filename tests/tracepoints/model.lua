-- Usage: moonscope-lua tracepoints/model.lua FIRST_SEED LAST_SEED
-- Runs one random sequence of steps for each seed, and checks the tracepoints against a model after
-- every step. Prints how often each step ran. It loads little, so that a collection is quick.
local ms = require "moonscope"

local random, MAIN = math.random, coroutine.running()
local MAX_STEPS, FAILURE = 10, {}

local near = load("return function() return end", "@near.lua")()
local far = load("return function() return end", "@far.lua")()

-- A setting says which probes fire. Without `elsewhere`, they do only in the main thread.
local OFF = {}
local ON = {
  { near = 1, far = 1, elsewhere = true },
  { near = 1, far = 0, elsewhere = true, options = { target = near } },
  { near = 0, far = 1, elsewhere = true, options = { source = "fa*.lua" } },
  { near = 1, far = 1, options = { thread = MAIN } },
  { near = 1, far = 0, options = { target = near, thread = MAIN } },
}
local REFUSED = { { target = print }, { target = near, line = 9 }, { colour = 1 }, { thread = 1 } }

-- A probe fires each tracepoint's event once. `measure` is one line, so it adds none of its own.
local fired, subjects = {}, {}
local measure = load("local n, probe = ... n[1], n[2], n[3] = 0, 0, 0 probe() "
  .. "return n[1], n[2], n[3]", "@measure.lua")
for index, event in ipairs({ "call", "line", "return" }) do
  fired[index] = 0
  local tp = ms.tracepoint(event, function() fired[index] = fired[index] + 1 end)
  subjects[index] = { tp = tp, base = OFF, blocks = {} }
end

-- An actor is a coroutine, or none for the main thread, and the number of blocks that it is inside.
local seed, steps_left, actor, suspended
local tally, history = {}, {}

local function expect(actual, expected, what)
  if actual == expected then return end
  io.stderr:write(("seed %d: %s is %s, not %s, after: %s\n"):format(seed, what, actual, expected,
    table.concat(history, ", ", 1, history.n)))
  os.exit(1)
end

local function setting_of(subject)
  local newest = subject.blocks[#subject.blocks]
  return newest and newest.setting or subject.base
end

local function check()
  local near_fired, far_fired, any = { measure(fired, near) }, { measure(fired, far) }, false
  for index = 1, #subjects do
    local subject = subjects[index]
    local setting = setting_of(subject)
    local here = setting ~= OFF and (setting.elsewhere or not actor.thread)
    any = any or setting ~= OFF
    expect(subject.tp:enabled(), setting ~= OFF, "enabled()")
    expect(near_fired[index], here and setting.near or 0, "events in near")
    expect(far_fired[index], here and setting.far or 0, "events in far")
  end
  expect(ms.instrumented(), any, "instrumented()")
end

-- Ends the blocks of `owner` that are deeper than `depth`.
local function unwind(owner, depth)
  owner.depth = depth
  for _, subject in ipairs(subjects) do
    for index = #subject.blocks, 1, -1 do
      local block = subject.blocks[index]
      if block.owner == owner and block.depth > depth then table.remove(subject.blocks, index) end
    end
  end
end

local steps, choices = {}, {}

-- Runs steps until one returns true, or none are left.
local function proceed()
  check()
  while steps_left > 0 do
    local name = choices[random(#choices)]
    steps_left, tally[name] = steps_left - 1, (tally[name] or 0) + 1
    history.n = history.n + 1
    history[history.n] = name
    if steps[name](subjects[random(#subjects)]) then return end
    check()
  end
end

local function set_base(subject, setting, was_enabled, expected)
  expect(was_enabled, expected ~= OFF, "the result")
  subject.base, subject.blocks = setting, {}
end

function steps.enable(subject)
  local setting = ON[random(#ON)]
  set_base(subject, setting, subject.tp:enable(setting.options), setting_of(subject))
end

function steps.disable(subject)
  set_base(subject, OFF, subject.tp:disable(), setting_of(subject))
end

local function block(subject, setting, method, ...)
  local depth = actor.depth
  actor.depth = depth + 1
  table.insert(subject.blocks, { setting = setting, owner = actor, depth = depth + 1 })
  subject.tp[method](subject.tp, ...)
  unwind(actor, depth)
end

function steps.with(subject)
  local setting = ON[random(#ON)]
  block(subject, setting, "with", setting.options or proceed, proceed)
end

function steps.without(subject) block(subject, OFF, "without", proceed) end

function steps.refuse(subject)
  local method = random(2) == 1 and "enable" or "with"
  expect(pcall(subject.tp[method], subject.tp, REFUSED[random(#REFUSED)], proceed), false, method)
end

function steps.protect()
  local depth = actor.depth
  local ok, failure = pcall(proceed)
  expect(ok or failure == FAILURE or failure, true, "the error")
  unwind(actor, depth)
end

function steps.leave() return actor.depth > 0 or actor.thread end

-- Where nothing protects it, this is fatal to its coroutine.
function steps.fail()
  if actor.depth > 0 or actor.thread then error(FAILURE) end
end

local function switch_to(other)
  local resumer = actor
  actor = other
  local ok, failure = coroutine.resume(other.thread)
  actor = resumer
  expect(ok or failure == FAILURE or failure, true, "the error")
  if coroutine.status(other.thread) == "dead" then return unwind(other, 0) end
  suspended[#suspended + 1] = other
end

function steps.spawn() switch_to({ thread = coroutine.create(proceed), depth = 0 }) end

local function take_suspended()
  return suspended[1] and table.remove(suspended, random(#suspended))
end

function steps.resume()
  local other = take_suspended()
  if other then switch_to(other) end
end

function steps.yield()
  if actor.thread then coroutine.yield() end
end

function steps.close()
  local other = take_suspended()
  if not other then return end
  coroutine.close(other.thread)
  unwind(other, 0)
end

function steps.abandon()
  local other = take_suspended()
  if not other then return end
  other.thread = nil
  collectgarbage()
  unwind(other, 0)
end

function steps.collect() collectgarbage("step") end

for _, choice in ipairs({ "enable 2", "disable 2", "with 5", "without 3", "refuse 1", "protect 1",
  "leave 2", "fail 2", "spawn 4", "resume 2", "yield 4", "close 1", "abandon 1", "collect 1" }) do
  for _ = 1, tonumber(choice:match("%d")) do choices[#choices + 1] = choice:match("%a+") end
end

for current = tonumber(arg[1]), tonumber(arg[2]) do
  math.randomseed(current)
  seed, steps_left, actor, suspended = current, random(MAX_STEPS), { depth = 0 }, {}
  history.n = 0
  while steps_left > 0 do steps.protect() end
  while suspended[1] do steps.close() end
  check()
  for _, subject in ipairs(subjects) do steps.disable(subject) end
end
check()
for name in pairs(steps) do print(name, tally[name] or 0) end
