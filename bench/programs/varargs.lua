-- Varargs and multiple results: an event emitter whose listeners are wrapped and partly applied.
local EVENTS = 230000

local listeners = {}

local function on(event, listener)
  listeners[event] = listeners[event] or {}
  table.insert(listeners[event], listener)
end

local function emit(event, ...)
  for _, listener in ipairs(listeners[event]) do listener(...) end
end

local function bind(action, first)
  return function(...) return action(first, ...) end
end

local function compose(outer, inner)
  return function(...) return outer(inner(...)) end
end

local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + (select(i, ...) or 0) end
  return total
end

local function doubled(first, ...)
  if first then return first * 2, doubled(...) end
end

local totals, last_event = { moved = 0, resized = 0 }, table.pack()

local function record(name, ...) totals[name] = (totals[name] + sum(...)) % 1000003 end

on("move", bind(record, "moved"))
on("move", function(...) last_event = table.pack(...) end)
on("resize", compose(bind(record, "resized"), doubled))

for tick = 1, EVENTS do
  emit("move", tick, tick % 7, nil, 3)
  emit("resize", tick % 5, table.unpack(last_event, 1, last_event.n))
end
print(totals.moved, totals.resized)
