-- Usage: LUA tracepoints/sequence.lua OBSERVERS EVENT PROGRAM
-- Prints each EVENT (a key of HOOKS) of PROGRAM, in every coroutine. PROGRAM is a file, or
-- FIRST-LAST for the random programs of those seeds. OBSERVERS is `hook`, `tracepoint`, or both
-- joined by +, and then only the first prints.
local observers, event, program = ...
local OWN_SOURCE = debug.getinfo(1, "S").source
local HOOKS = { line = { "l" }, call = { "c" }, instruction = { "", 1 }, every7 = { "crl", 7 } }
local create, wrap = coroutine.create, coroutine.wrap
local log, numbers = {}, { count = 0 }

local function record(observer, thread, source, line)
  if source == OWN_SOURCE or observers:match("%a+") ~= observer then return end
  if not numbers[thread] then
    numbers.count = numbers.count + 1
    numbers[thread] = numbers.count
  end
  log[#log + 1] = ("%d %s:%s"):format(numbers[thread], source:sub(1, 60), line)
end

local function hook(kind)
  local info = debug.getinfo(2, "Sl")
  local line = event == "call" and info.linedefined or info.currentline
  if event == "every7" then line = line .. kind end
  record("hook", coroutine.running(), info.source, event == "call" and line < 1 and "nil" or line)
end

local function callback(ev)
  if ev.opcode ~= "VARARGPREP" then record("tracepoint", ev.thread, ev.source, ev.line) end
end

local has_hook, mask, count = observers:find("hook"), table.unpack(HOOKS[event])

-- A hook misses the call that sets it, so that call is kept out of the log.
local function hooked(body)
  return function(...)
    local kept = log
    log = {}
    if has_hook then debug.sethook(hook, mask, count) end
    log = kept
    return body(...)
  end
end

local tp
if observers:find("tracepoint") then
  local events = event == "call" and { "call", "c_call" }
    or event == "every7" and { "line", "call", "return", "c_call", "c_return", "instruction" }
    or { event }
  events[#events + 1] = callback
  tp = require "moonscope".tracepoint(table.unpack(events))
end

local environment = setmetatable({ print = function() end }, { __index = _G })
environment.coroutine = setmetatable({
  create = function(body) return create(hooked(body)) end,
  wrap = function(body) return wrap(hooked(body)) end,
}, { __index = coroutine })

local function observe(chunk)
  if tp then tp:enable() end
  if has_hook then debug.sethook(hook, mask, count) end
  log, numbers = {}, { count = 0 }
  local result = chunk()
  local taken = log
  log = {}
  debug.sethook()
  if tp then tp:disable() end
  print(table.concat(taken, "\n"))
  print(result)
end

local first, last = program:match("^(%d+)-(%d+)$")
if first then
  local random_program = require "tracepoints.random_program"
  for seed = tonumber(first), tonumber(last) do
    observe(random_program(seed, environment))
  end
else
  local chunk = assert(loadfile(program, "t", environment))
  chunk() -- Loading a library depends on the order of `pairs`, which differs in each process.
  observe(chunk)
end
