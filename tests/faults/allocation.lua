-- One trial of allocation_test.c. It raises an error where a figure is wrong, and returns the
-- figures of a trial in which nothing failed.
-- luacheck: globals attempt read_saved
local instruments, name, path, expected = ...
local ms = require "moonscope"

-- Saves with everything on. The file holds the whole count, or says that it does not.
instruments.save = {
  run = function()
    local under = instruments.under
    return under(ms.coverage, nil, under, ms.profiler, { mode = "alloc", interval = 1 },
      under, ms.timeline, { calls = true, capacity = 256 }, instruments.counters.run)
  end,
  read = function()
    os.remove(path)
    ms.save(path)
    return read_saved(path)
  end,
}

local function as_text(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, inner in pairs(value) do parts[#parts + 1] = key .. "=" .. as_text(inner) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

-- Where a stack cannot grow, Lua's libraries say that it has overflowed.
local function succeeded(ok, message)
  assert(ok or message:find("memory") or message:find("stack overflow"), message)
  return ok
end

local instrument = instruments[name]
local finished, result, was_read, calls, figures = attempt(instrument.run, instrument.read)
if succeeded(finished, result) then assert(result == 21, "the program's result has changed") end

-- An error may come between a call's start and the subject's own count of it, or its object.
local function check(ok, seen, others)
  if not succeeded(ok, seen) then return assert(expected, seen) end
  local made = instruments.tally.calls
  if math.abs(seen - made) > (finished and 0 or 1) then
    error(("%d calls were seen, of %d"):format(seen, made))
  end
  local text = as_text(others)
  if finished and expected and text ~= expected then error(text .. " should be " .. expected) end
  return text
end

check(was_read, calls, figures)
return check(pcall(instrument.read))
