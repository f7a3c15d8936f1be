-- A program with a little of everything. It counts its own calls of `leaf` in `tally.calls`, and
-- returns 21. Tests know that `leaf` is defined on line 5, and makes one object.
local tally, span = ...

local function leaf(n)
  tally.calls = tally.calls + 1
  return n, {}
end

local function fail(n)
  local _ <close> = span("failing")
  leaf(n)
  error(tally)
end

local numbers = coroutine.wrap(function()
  for n = 1, 3 do coroutine.yield((leaf(n))) end
end)

local sum = 0
for n = 1, 3 do
  local _ <close> = span("round")
  local _, failure = pcall(fail, n)
  if failure ~= tally then error(failure, 0) end
  local double, message = load("return 2 * ...")
  if not double then error(message, 0) end
  sum = sum + numbers() + double(n) + 1
end
numbers()
collectgarbage()
return sum
