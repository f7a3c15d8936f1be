-- Switches are started, stopped and cleared at random: by a finalizer in each collection, and by
-- each call of `assert` in the files that cannot tell.
-- luacheck: globals assert loadfile
local actions = require "oracle.switches".actions
local random = require "oracle.random_numbers"(tonumber(os.getenv("SUITE_SEED") or 1))
local globals, real_assert, real_loadfile, setmetatable = _G, assert, loadfile, setmetatable
local match, type = string.match, type

-- These look at hook events, stack depth or the messages of `assert` itself.
local NEEDS_REAL_ASSERT = { ["db.lua"] = true, ["errors.lua"] = true }

local switched = 0
local function switch()
  switched = switched + 1
  actions[random(#actions)]()
end

local function switching_assert(...)
  switch()
  return real_assert(...)
end

local generation = 0
local renewing = {}
function renewing.__gc(object)
  if object.generation ~= generation then return end
  setmetatable(object, renewing)
  switch()
end

-- The suite stops its own finalizer wherever one would disturb a test, so ours follows it.
local tracegc = dofile("tracegc.lua")
package.loaded.tracegc = {
  start = function()
    generation = generation + 1
    setmetatable({ generation = generation }, renewing)
    tracegc.start()
  end,
  stop = function()
    generation = generation + 1
    tracegc.stop()
  end,
}

-- The suite loads each of its files just before it runs it.
function loadfile(...)
  local file = type((...)) == "string" and match(..., "^%l+%.lua$")
  if file then globals.assert = NEEDS_REAL_ASSERT[file] and real_assert or switching_assert end
  return real_loadfile(...)
end

return function()
  real_assert(switched > 10000, "the suite was not switched")
  return "passed, with " .. switched .. " switches"
end
