-- Each load, table, arithmetic and comparison opcode, on numbers and through metamethods.
-- luacheck: globals assigned, ignore 221 542
local function arithmetic(a, b)
  return a + b, a - b, a * b, a % b, a ^ b, a / b, a // b, a & b, a | b, a ~ b, a << b, a >> b,
    a + 1, a - 128, a + 1000, a - 0.5, a * 3, a % 5, a ^ 2, a / 4, a // 2, a & 6, a | 8, a ~ 9,
    a >> 1, a << 2, 1 << a, 2 + a, 2.5 * a, 7 - a, -a, ~a, a * a, not a
end

local function comparisons(a, b)
  return a == b, a ~= b, a < b, a <= b, a > b, a >= b, a == "x", a == 1, a == 1.0, a == 1e100,
    a < 1, a <= -127, a > 128, a >= 2.0, a == nil, a == true, a and b, a or b
end

local meta = { __tostring = function() return "object" end }
for event in ("add sub mul mod pow div idiv band bor bxor shl shr unm bnot len concat eq lt le")
  :gmatch("%a+") do
  meta["__" .. event] = function() return event end
end
local object, other = setmetatable({}, meta), setmetatable({}, meta)
for _, pair in ipairs({ { 7, 2 }, { 1, 1 }, { 4.0, 2.0 }, { object, other }, { object, 1 } }) do
  print(arithmetic(pair[1], pair[2]))
  print(comparisons(pair[1], pair[2]))
end
print(pcall(arithmetic, "3", "2"))

local upvalue = 0
local function tables(key, ...)
  local a, b, c
  local t = { 1, 2.0, -3, 100000, x = false, [key] = true, ... }
  t[1], t.y, t[key], assigned, upvalue = "one", nil, 0.25, true, upvalue + 1
  t[2], t.y, t[key], assigned = key, key, key, key
  return t[1], t.y, t[key], assigned, #t, #object, key .. upvalue .. object, key:len(), a, b, c
end
print(tables("k"), false)
print(tables("long", 1, 2, 3))

-- Constants whose text needs care, and different constants with the same text.
print("\a\b\f\n\r\t\v\\\"'\0\1\127\128\255 é", 1e15, 1e100, -1e-7, 0.1, 1e308 * 10, 2 ^ 53, 1e999,
  123456.0, 0.10000000000000002, math.mininteger, 0x7fffffffffffffff, 0x8000000000000000, "R0", "1",
  "a string that is longer than the forty bytes of a short one")

for i = 1, 4 do
  if i > 2 then end
  if i == 1 then else end
  if i < 3 and i > 1 or i == 4 then end
  if not i then end
end
