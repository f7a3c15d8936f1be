-- Yields that make the VM dispatch what it otherwise consumes, or dispatch an instruction again.
-- luacheck: ignore 542
local visit, pattern

-- Yields on the visits whose bits are set in `pattern`.
local function pause()
  visit = visit + 1
  if pattern >> (visit - 1) % 3 & 1 == 1 then coroutine.yield() end
  return visit
end

local function compare() return pause() % 2 == 0 end
local meta = { __lt = compare, __le = compare, __eq = compare, __close = pause, __index = pause,
  __newindex = pause, __add = pause, __mul = pause, __unm = pause, __len = pause, __concat = pause }
local a, b = setmetatable({}, meta), setmetatable({}, meta)
local function step(limit, i) pause() if i < limit then return i + 1 end end

local bodies = {
  function() for _ in step, 0, 0 do end end,
  function() for _ in step, 2, 0 do end end,
  function() for i in step, 3, 0, a do if i == 2 then break end end end,
  function() for i in step, 2, 0 do for _ in step, i, 0 do print(i) end end end,
  function() for _ in coroutine.yield do end end,
  function() for _ = 1, 3 do if a < b then print("less") else print("not") end end end,
  function() for _ = 1, 3 do if a <= b then end end end,
  function() print(a == b, a ~= b, a < 1, a <= 1, a > 1, a >= 1, a < b and b < a or a == b) end,
  function() for _ = 1, 3 do if a < 1 then end end for _ = 1, 3 do if a >= 1 then end end end,
  function() repeat until a < b end,
  function() while a ~= b do end end,
  function() print(a + 1, a + b, a * 2.5, -a, #a, "x" .. a .. "y" .. b, a.x, a[1], a[b]) end,
  function() a.x, a[1], a[b] = 1, 2, 3 end,
  function() do local _ <close> = a local _ <close> = b end print("closed") end,
  function() local _ <close> = a local _ <close> = b end,
  function(...) local _ <close> = a local _ <close> = b return 1, ... end,
  function() for _ = 1, 2 do local _ <close> = a end end,
  function() print(pcall(function() local _ <close> = a error("unwound", 0) end)) end,
  function() return pause() end,
  function() return coroutine.yield() end,
}

for _, body in ipairs(bodies) do
  for bits = 0, 7 do
    visit, pattern = 0, bits
    local thread, resumes = coroutine.create(body), 0
    while coroutine.resume(thread) do resumes = resumes + 1 end
    print(resumes, visit)
  end
  -- Left suspended at its first yield, and closed there.
  visit, pattern = 0, 1
  local abandoned, closed = coroutine.create(body), coroutine.create(body)
  coroutine.resume(abandoned)
  visit = 0
  coroutine.resume(closed)
  pattern = 0
  print(coroutine.close(closed))
end
