-- Chunks that are loaded again, collected, dumped or stripped.
local function text(rounds)
  return ([[
    local function double(x) return x * 2 end
    local sum = 0
    for i = 1, %d do sum = sum + double(i) end
    return sum
  ]]):format(rounds)
end

for _ = 1, 3 do
  print(load(text(2), "@again.lua")())
  collectgarbage()
end
local first, second = load(text(3), "@alive.lua"), load(text(3), "@alive.lua")
print(first(), second())
print(load(text(4), "=one name")(), load(text(5), "=one name")())
print(load("return 1")(), load("return 1")(), load("return 2")())

local dumped = string.dump(load(text(6), "@dumped.lua"))
local stripped = string.dump(load(text(7), "@stripped.lua"), true)
local other_stripped = string.dump(load(text(8), "@stripped.lua"), true)
for _ = 1, 2 do
  print(load(dumped)(), load(stripped)(), load(other_stripped)())
  collectgarbage()
end
print(load(string.dump(load("\nreturn function(a) return a + 1 end", "@inner.lua")()))(1))
print(load("return +", "@broken.lua"))
