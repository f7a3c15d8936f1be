-- Instructions that are dispatched, and never reach the next one.
-- luacheck: ignore 542
local function raise() error("raised", 0) end
local hostile = setmetatable({}, { __lt = raise, __eq = raise, __add = raise, __index = raise,
  __close = raise, __concat = raise })
local function fails_second(_, i) if i then raise() end return 1 end

local bodies = {
  function(x) return 1 + x * 2 + x end,
  function(x) return 1 + 7 // x + 1 end,
  function(x) return 1 + x // 0 + 1 end,
  function(x) return 1 + x % 0 + 7 % x end,
  function(x) return (x | 1) + (x >> 1) + (1 << x) end,
  function(x) return -x, ~x, #x end,
  function(x) return "a" .. x .. "b" end,
  function(x) return x.field.inner, x:method() end,
  function(x) x.field = 1 x[x] = 2 end,
  function(x) if x < 1 then return "less" end return "not" end,
  function(x) if x < x then end end,
  function(x) return x == setmetatable({}, {}) end,
  function(x) for _ = 1, x do end end,
  function(x) for _ = 1, 2, x do end end,
  function(x) for _ in x do end end,
  function(x) for _ in next, { 1 }, nil, x do end end,
  function() for _ in fails_second do end end,
  function(x) do local _ <close> = x end return 1 end,
  function(x) local _ <close> = x return 1 end,
  function(x) x() return 1 end,
  function(x) return x() end,
  function(x, ...) return x + select("#", ...) end,
}

for _, body in ipairs(bodies) do
  for _, value in ipairs({ 0, 2, 1.5, "text", false, {}, hostile }) do
    print(pcall(body, value))
  end
  print(xpcall(body, function(message) return "handled " .. message end, hostile))
  print(coroutine.resume(coroutine.create(body), hostile))
end
