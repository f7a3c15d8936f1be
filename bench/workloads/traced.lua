-- `traced.lua hook|tracepoint CASE time|count PROGRAM` runs a program with one kind of callback.
-- With `count` the callback counts its events instead, and the last line printed is their number.
local mechanism, case_name, purpose, program = ...
local getinfo, sethook = debug.getinfo, debug.sethook

local function empty() end

---@class TracingCase
---@field mask? string the stock hook's
---@field events? string[] the same events, as a tracepoint names them
---@field hook? function
---@field tracepoint? function
---@field c_modules? table<string, string> by mechanism, in place of all those

---@type table<string, TracingCase>
local CASES = {
  untraced = {},
  lines = { mask = "l", events = { "line" }, hook = empty, tracepoint = empty },
  calls = {
    mask = "cr", events = { "call", "return", "c_call", "c_return" },
    hook = empty, tracepoint = empty,
  },
  position = {
    mask = "l", events = { "line" },
    hook = function(_, line) local _, _ = getinfo(2, "S").source, line end,
    tracepoint = function(ev) local _, _ = ev.source, ev.line end,
  },
  c_lines = { c_modules = { hook = "count_hook.lines", tracepoint = "line_tracepoint" } },
}

local start = {}

--- debug.sethook reaches one coroutine, so each new one must set it too. The untraced run pays for
--- these wrappers as well, which keeps them out of the hook's cost.
---@param case TracingCase
---@param callback? function
function start.hook(case, callback)
  for _, name in ipairs({ "create", "wrap" }) do
    local make = coroutine[name]
    coroutine[name] = function(body) -- luacheck: ignore 122
      return make(function(...)
        if callback then sethook(callback, case.mask) end
        return body(...)
      end)
    end
  end
  if callback then sethook(callback, case.mask) end
end

---@param case TracingCase
---@param callback? function
function start.tracepoint(case, callback)
  if not callback then return end
  local arguments = { table.unpack(case.events) }
  arguments[#arguments + 1] = callback
  require("moonscope").tracepoint(table.unpack(arguments)):enable()
end

local case, events = CASES[case_name], 0
local function count() events = events + 1 end

start[mechanism](case, case.events and (purpose == "count" and count or case[mechanism]))
local total_in_c = case.c_modules and require(case.c_modules[mechanism])
-- A hook can make a program thirty times slower. Those that know this word do less work.
assert(loadfile(program))("brief")
if purpose == "count" then print(total_in_c and total_in_c() or events) end
