-- Finalizers, which no hook sees. They run only where this program collects.
collectgarbage("stop")
local runs = 0
local function litter(finalizer) setmetatable({}, { __gc = finalizer }) end

for _ = 1, 3 do litter(function() for _ = 1, 4 do runs = runs + 1 end end) end
litter(function() runs = runs + 1 error("dropped") end)
litter(function(...) runs = runs + select("#", ...) end)
litter(function() litter(function() runs = runs + 100 end) end)
litter(function() coroutine.wrap(function() runs = runs + 1 coroutine.yield() end)() end)
collectgarbage()
print(runs)
coroutine.wrap(function() collectgarbage() end)()
print(runs)
collectgarbage("restart")
