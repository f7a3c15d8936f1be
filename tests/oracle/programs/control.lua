-- Loops, jumps, calls and returns.
-- luacheck: ignore 512 541 542
local sum = 0
for i = 1, 3 do sum = sum + i end
for i = 3, 1, -1 do sum = sum + i end
for _ = 1, 0 do sum = 0 end
for _ = 1, 1 do end
for _ = 1, 3 do end
for x = 0.5, 2, 0.5 do sum = sum + x end
for _ = 1.0, 0 do end
for i = math.maxinteger - 1, math.maxinteger do sum = sum + i % 2 end
for i = 1, 3 do for j = i, 2 do for _ = j, 1 do end end end
for i = 1, 9 do if i == 3 then break end end
for _ in ipairs({}) do sum = 0 end
for _ in ipairs({ 1, 2, 3 }) do end
for _, v in ipairs({ 1, 2, 3 }) do for _, w in ipairs({ v, v }) do sum = sum + w end end
for _ in ipairs({ 1, 2 }) do break end
for i = 1, 4 do
  local captured = i
  if i % 2 == 0 then goto continue end
  sum = sum + (function() return captured end)()
  ::continue::
end
print(sum)

-- The first instruction of each of these is also a jump's target.
local function starts_with_while(n) while n > 0 do n = n - 1 end return n end
local function starts_with_repeat(n) repeat n = n - 1 until n <= 0 return n end
local function starts_with_label(n) ::top:: n = n - 1 if n > 0 then goto top end return n end
local function starts_forever(n) while true do if n == 0 then return n end n = n - 1 end end
local function vararg_loop(n, ...) repeat n = n - 1 until n <= 0 return ... end
for n = 0, 3 do
  print(starts_with_while(n), starts_with_repeat(n), starts_with_label(n), starts_forever(n),
    vararg_loop(n, n))
end

local function empty() end
local function tail(n) if n == 0 then return empty() end return tail(n - 1) end
local function tail_to_c(...) return select("#", ...) end
local function deep(n) return n == 0 and 0 or 1 + deep(n - 1) end
local function spread(...) local a, b = ... return a, b, ... end
local callable = setmetatable({}, { __call = function(_, a) return a end })
local function tail_to_object() return callable(1) end
print(tail(3), tail_to_c(1, 2), deep(120), tail_to_object(), callable(2), spread(1, 2, 3))

-- Twins on one line are two functions; two closures of one are one.
local left, right = function() return 1 end, function() return 1 end
print(left(), right(), right())
for i = 1, 3 do print((function() return i end)()) end

local closer = setmetatable({}, { __close = function() sum = sum + 1 end })
do local _ <close> = closer end
for _ in next, { 1, 2 }, nil, closer do end
table.sort({ 3, 1, 2 }, function(a, b) return a < b end)
print(sum)
