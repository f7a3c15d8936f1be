-- A __concat that moves the stack, which crashes Lua 5.4.4 as Debian 12 patches it.
local function deep(n) return n == 0 and 0 or 1 + deep(n - 1) end
local object = setmetatable({}, { __concat = function() return "x" .. deep(1000) end })
print("a" .. "b" .. object .. "c")
